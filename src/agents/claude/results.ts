import { redact } from '../../secrets/redact';
import type { Emit, JsonObject } from '../agent';
import { objectOf, stringOf, textOf } from '../json';
import { todoStatusOf } from '../todos';
import { readAnswers, readBareRefusal, readRefusal } from './answers';
import { readPoll } from './background';
import { readScheduled } from './schedules';
import { remember, setActivity, type Call, type State } from './state';

const TASK_LIMIT = 200;
const IN_BACKGROUND = /^Command (?:running in|[^\n]{0,80}?) background(?:ed by user)? (?:with |\()ID: ([\w-]+)/;
const NEVER_RAN =
  /^(?:<tool_use_error>|Permission (?:to|for) |PreToolUse:|Claude requested permissions|This command req)/;

/** Pairs a result with its call. `emitUntimed` is for the events that the fast path reports without the row's time. */
export function readResult(
  state: State,
  block: JsonObject,
  row: JsonObject,
  line: number,
  emit: Emit,
  emitUntimed: Emit,
): void {
  const index = state.calls.findIndex((call) => call.id === block.tool_use_id);
  const [call] = index < 0 ? [] : state.calls.splice(index, 1);
  const text = textOf(block.content);
  const failed = block.is_error === true;
  if (failed && readRefusal(state, call, text, emit)) return;
  if (!call || (failed && !NEVER_RAN.test(text) && readBareRefusal(state, call, text, emit))) return;
  if (call.kind === 'question' || call.kind === 'plan') setActivity(state, 'busy', emit);

  const details = objectOf(row.toolUseResult);
  if (call.kind === 'shell') return readShell(call, text, failed, details, emit);
  if (failed) return;
  if (call.showsSecrets) emit({ kind: 'shown', output: text });
  switch (call.kind) {
    case 'file':
    case 'other':
      return finishQuietCall(call, text, emitUntimed);
    case 'question':
      return readAnswers(call.questions, text, objectOf(details.answers), emit);
    case 'plan': {
      const plan = stringOf(details.plan) ?? call.text;
      return plan ? emit({ kind: 'plan', text: plan, approved: true }) : undefined;
    }
    case 'subagent':
      return readSubagent(call, text, details, emit);
    case 'task-create':
    case 'task-update':
      return readTask(state, call, stringOf(objectOf(details.task).id) ?? /#(\w+)/.exec(text)?.[1], line, emit);
    case 'poll':
      return readPoll(call.target, text, details, emit);
    case 'stop':
      return emit({ kind: 'process-ended', id: call.target, exitCode: null });
    case 'schedule':
      return readScheduled(state, call, details, text, emit);
    case 'unschedule':
      return emit({ kind: 'scheduler-ended', id: call.target });
  }
}

/** Finishes a successful call of whose result only the first few words matter. */
export function finishQuietCall(call: Call, opening: string, emit: Emit): void {
  if (call.kind !== 'file' || !call.path) return;
  const written = opening.startsWith('File created') ? 'created' : 'edited';
  const action = call.action === 'written' ? written : call.action;
  // Of a file that was written over, no line is known to be new.
  const replaced = action === 'edited' && (call.action === 'written' ? call.added : call.replaced);
  emit({ kind: 'file', path: call.path, action, added: call.added, ...(replaced && { replaced }) }, call.time);
}

function readShell(
  call: Call & { kind: 'shell' },
  text: string,
  failed: boolean,
  details: JsonObject,
  emit: Emit,
): void {
  const { command, cwd } = call;
  if (!command || (failed && NEVER_RAN.test(text))) return;
  const handle = stringOf(details.backgroundTaskId ?? details.taskId) ?? IN_BACKGROUND.exec(text)?.[1];
  if (handle) {
    const outputFile = /Output is being written to: ([^\n]{1,1000}?\.output)/.exec(text.slice(0, 2000))?.[1];
    return emit({ kind: 'process-started', id: handle, command, cwd, outputFile });
  }

  const stated = failed ? /^(?:Error: )?Exit code (-?\d+)\n?/.exec(text) : null;
  // A large output is a stub in the message, and whole in the row's details.
  const whole = text.startsWith('<persisted-output>') ? stringOf(details.stdout) : undefined;
  const output = whole || text.slice(stated?.[0].length ?? 0);
  // An interpretation, such as "No matches found", stands for a code other than 0 that the row does not give.
  const passed = !failed && details.interrupted !== true && details.returnCodeInterpretation === undefined;
  const exitCode = stated ? Number(stated[1]) : passed ? 0 : null;
  emit({ kind: 'command', command, exitCode, output, cwd, ...(failed && !stated && failureOf(text)) });

  const { sha, branch } = objectOf(objectOf(details.gitOperation).commit);
  if (typeof sha === 'string') emit({ kind: 'commit', hash: sha, branch: stringOf(branch) });
}

/** Versions that give no exit code also mark an interruption, and a refusal typed in the editor panel, as an error. */
function failureOf(text: string): { failed: boolean } {
  const readsAsOutput = text.includes('\n') || /error|fail|fatal|not found|no such|denied|timed out|cannot/i.test(text);
  return { failed: !text.startsWith('[Request interrupted') && (readsAsOutput || text === '') };
}

function readSubagent(call: Call & { kind: 'subagent' }, text: string, details: JsonObject, emit: Emit): void {
  const trailer = text.lastIndexOf('\nagentId: ');
  const id = stringOf(details.agentId) ?? /^\nagentId: (\w+)/.exec(text.slice(trailer))?.[1] ?? call.id;
  emit({ kind: 'subagent-started', id, task: call.task });
  if (details.status === 'async_launched' || details.status === 'teammate_spawned') return;
  if (text.startsWith('Async agent launched')) return;
  emit({ kind: 'subagent-ended', id, findings: trailer < 0 ? text : text.slice(0, trailer) });
}

/** A task's text is redacted here because it stays in the reader's state, which is cached. */
function readTask(
  state: State,
  call: Call & { kind: 'task-create' | 'task-update' },
  newId: string | undefined,
  line: number,
  emit: Emit,
): void {
  const id = call.kind === 'task-create' ? (newId ?? String(state.tasks.length + 1)) : call.task;
  const task = state.tasks.find((known) => known.id === id);
  if (call.kind === 'task-create' || call.status === 'deleted') {
    state.tasks = state.tasks.filter((known) => known !== task);
  }
  if (call.kind === 'task-create') {
    remember(state.tasks, { id, text: redact(call.text).slice(0, 500), status: 'pending', line }, TASK_LIMIT);
  } else if (task) {
    if (call.text) task.text = redact(call.text).slice(0, 500);
    if (call.status) task.status = todoStatusOf(call.status);
  } else return;
  emit({ kind: 'todos', items: state.tasks.map(({ text, status }) => ({ text, status })) });
}
