import type { Emit, JsonObject } from '../agent';
import { arrayOf, numberOf, objectOf, objectsOf, stringOf, stringsOf, timeOf } from '../json';
import { mayHoldSecrets } from '../secret-files';
import { todosOf } from '../todos';
import { cronOf, wakeUpOf } from './schedules';
import { remember, setActivity, type Asked, type Call, type Intent, type State } from './state';

const ADDED_LENGTH = 4096;
const PENDING_LIMIT = 200;

/** Reports what is known as soon as a tool is called, and keeps the rest for its result. */
export function readCall(state: State, block: JsonObject, row: JsonObject, emit: Emit): void {
  const name = stringOf(block.name) ?? 'unknown';
  state.hasJustReplied = false;
  setActivity(state, 'busy', emit);
  const input = objectOf(block.input);
  const intent = intentOf(name, input, row, emit);
  const call: Call = { id: stringOf(block.id) ?? '', name, time: timeOf(row.timestamp), ...intent };
  const sought = name === 'Read' ? [input.file_path] : name === 'Grep' ? [input.pattern, input.path, input.glob] : [];
  if (stringsOf(sought).some(mayHoldSecrets)) call.showsSecrets = true;
  remember(state.calls, call, PENDING_LIMIT);
  if (intent.kind === 'question' || intent.kind === 'plan') setActivity(state, 'waiting', emit);
}

function intentOf(name: string, input: JsonObject, row: JsonObject, emit: Emit): Intent {
  const text = (...keys: string[]): string => stringsOf(keys.map((key) => input[key]))[0] ?? '';
  // Hosts that embed Claude Code supply the question tool through MCP.
  switch (name.endsWith('__AskUserQuestion') ? 'AskUserQuestion' : name) {
    case 'Bash':
    case 'PowerShell':
    case 'Monitor':
      return { kind: 'shell', command: text('command'), cwd: stringOf(row.cwd) };
    case 'Read':
    case 'NotebookRead':
      return { kind: 'file', path: text('file_path', 'notebook_path'), action: 'read' };
    case 'Write':
      return {
        kind: 'file',
        path: text('file_path'),
        action: 'written',
        added: text('content').slice(0, ADDED_LENGTH),
      };
    case 'Edit':
    case 'MultiEdit':
    case 'NotebookEdit': {
      const edits = (key: string): string => stringsOf(objectsOf(input.edits).map((edit) => edit[key])).join('\n');
      const added = (text('new_string', 'new_source') || edits('new_string')).slice(0, ADDED_LENGTH);
      const replaced = (text('old_string') || edits('old_string')).slice(0, ADDED_LENGTH * 4);
      return { kind: 'file', path: text('file_path', 'notebook_path'), action: 'edited', added, replaced };
    }
    case 'TodoWrite':
      if (Array.isArray(input.todos)) emit(todosOf(input.todos, 'content'));
      return { kind: 'other' };
    case 'TaskCreate':
      return { kind: 'task-create', text: text('subject', 'description') };
    case 'TaskUpdate': {
      const task = text('taskId') || String(numberOf(input.taskId));
      return { kind: 'task-update', task, text: stringOf(input.subject), status: stringOf(input.status) };
    }
    case 'AskUserQuestion':
      return { kind: 'question', questions: objectsOf(input.questions).map((question) => ask(question, emit)) };
    case 'ExitPlanMode':
    case 'exit_plan_mode':
      if (text('plan')) emit({ kind: 'plan', text: text('plan'), approved: false });
      return { kind: 'plan', text: text('plan') };
    case 'Task':
    case 'Agent':
      return { kind: 'subagent', task: text('description', 'prompt') };
    case 'BashOutput':
    case 'TaskOutput':
    case 'AgentOutputTool':
      return { kind: 'poll', target: text('task_id', 'bash_id', 'agentId') };
    case 'KillBash':
    case 'KillShell':
    case 'TaskStop':
      return { kind: 'stop', target: text('task_id', 'shell_id') };
    case 'CronCreate':
      return cronOf(input);
    case 'CronDelete':
      return { kind: 'unschedule', target: text('id', 'jobId') };
    case 'ScheduleWakeup':
      return wakeUpOf(input, row);
    case 'Skill':
    case 'SlashCommand':
      emit({ kind: 'skill', name: /[^\s/]\S*/.exec(text('skill', 'command'))?.[0] ?? name });
      return { kind: 'other' };
    default:
      emit({ kind: 'tool', name });
      return { kind: 'other' };
  }
}

function ask(question: JsonObject, emit: Emit): Asked {
  const text = stringOf(question.question) ?? '';
  const options = stringsOf(arrayOf(question.options).map((option) => objectOf(option).label ?? option));
  emit({ kind: 'question', text, options });
  const meanings = objectsOf(question.options).map((it) => ({
    label: stringOf(it.label),
    description: stringOf(it.description),
  }));
  return { question: text, meanings };
}
