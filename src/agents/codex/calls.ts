import type { Emit, JsonObject } from '../agent';
import { numberOf, objectOf, objectsOf, parseObject, stringOf, stringsOf, textOf } from '../json';
import { filesOfPatch } from '../patch';
import { todosOf } from '../todos';
import { keptFiles } from '../tool-use';
import { keep, take, wait } from '../waiting';
import { readAgentStatus } from './messages';
import { isRefusal, reportRefusal } from './refusals';
import { outcomesOfScript, readScript } from './script';
import { commandOf, outcomeOf, settle } from './shell';
import type { Call, State } from './state';

export function readCall(state: State, item: JsonObject, emit: Emit): void {
  const input = parseObject(stringOf(item.arguments) ?? '{}') ?? {};
  const name = item.type === 'local_shell_call' ? 'shell' : (stringOf(item.name) ?? '');
  const call = callOf(state, name, { input: item.input, ...objectOf(item.action), ...input }, emit);
  const id = stringOf(item.call_id);
  if (call && id) wait(state.waiting, id, call);
}

/** What must be remembered until the call's output comes. */
function callOf(state: State, name: string, input: JsonObject, emit: Emit): Call | undefined {
  const kept = (value: unknown): string => keep(state.waiting, stringOf(value) ?? '');
  switch (name) {
    case 'shell':
    case 'shell_command':
    case 'exec_command': {
      const command = commandOf(input.cmd ?? input.command);
      if (command.startsWith('apply_patch')) return patchOf(state, stringsOf(input.command).join('\n') || command);
      return { kind: 'shell', command: kept(command), cwd: kept(input.workdir) || undefined };
    }
    case 'write_stdin':
      return state.hasItems ? undefined : { kind: 'poll', process: String(numberOf(input.session_id)) };
    case 'apply_patch':
      return patchOf(state, stringOf(input.input) ?? '');
    case 'exec':
      return readScript(state, stringOf(input.input) ?? '', emit);
    case 'wait':
      return take(state.waiting, `cell ${stringOf(input.cell_id)}`);
    case 'update_plan':
      emit(todosOf(input.plan, 'step'));
      return undefined;
    case 'request_user_input': {
      const questions = objectsOf(input.questions).slice(0, 10);
      for (const { question, options } of questions) {
        const labels = stringsOf(objectsOf(options).map((option) => option.label));
        emit({ kind: 'question', text: stringOf(question) ?? '', options: labels });
      }
      return { kind: 'questions', questions: questions.map((one) => ({ id: kept(one.id), text: kept(one.question) })) };
    }
    case 'spawn_agent': {
      // Beside a task's name the message can be encrypted, which leaves it one long word.
      const isReadable = stringOf(input.message)?.includes(' ') || !input.task_name;
      return { kind: 'spawn', task: kept(isReadable ? input.message : input.task_name) };
    }
    case 'followup_task':
    case 'send_input':
      return { kind: 'resume', agent: kept(input.target ?? input.id) };
    case 'wait_agent':
      return { kind: 'agents' };
    case 'close_agent':
      return { kind: 'agents', closes: kept(input.target ?? input.id) };
    default:
      if (name) emit({ kind: 'tool', name });
      return undefined;
  }
}

function patchOf(state: State, patch: string): Call | undefined {
  return state.hasItems ? undefined : { kind: 'patch', files: keptFiles(state.waiting, filesOfPatch(patch)) };
}

export function readOutput(state: State, item: JsonObject, emit: Emit): void {
  const id = stringOf(item.call_id) ?? '';
  const call = take(state.waiting, id);
  if (!call) return;
  const output = textOf(item.output);
  if (isRefusal(output)) return reportRefusal(call, emit);
  switch (call.kind) {
    case 'shell':
    case 'poll':
      return settle(state, id, call, outcomeOf(output), emit);
    case 'patch':
      if (outcomeOf(output).output.includes('Success.')) call.files.forEach((file) => emit(file));
      return;
    case 'script': {
      const cell = /^Script running with cell ID (\w{1,40})/.exec(output)?.[1];
      if (cell) return wait(state.waiting, `cell ${cell}`, call);
      const outcomes = outcomesOfScript(item.output, call.steps.length, call.codeLabel);
      return call.steps.forEach((step, index) => settle(state, `${id} ${index}`, step, outcomes[index], emit));
    }
    case 'questions': {
      const answers = objectOf(parseObject(output)?.answers);
      for (const question of call.questions) {
        const chosen = stringsOf(objectOf(answers[question.id]).answers);
        const text = chosen.map((answer) => answer.replace(/^user_note: | \(Recommended\)$/g, '')).join('\n');
        if (text) emit({ kind: 'human', text, via: 'answer', about: question.text });
      }
      return;
    }
    case 'spawn': {
      // An older subagent's rollout begins with a copy of its parent's, up to this output.
      if (output.startsWith('You are the newly spawned agent.')) return emit({ kind: 'retraction', from: 2 });
      const { agent_id: thread, task_name: path } = parseObject(output) ?? {};
      const agent = stringOf(path ?? thread);
      if (agent) emit({ kind: 'subagent-started', id: agent, task: call.task });
      return;
    }
    case 'resume':
      // Only an error is told in words.
      return /^(?:$|\{)/.test(output) ? emit({ kind: 'subagent-resumed', id: call.agent }) : undefined;
    case 'agents': {
      const { status, previous_status: last } = parseObject(output) ?? {};
      if (call.closes) return readAgentStatus(call.closes, { completed: '', ...objectOf(last) }, emit);
      for (const [agent, one] of Object.entries(objectOf(status))) readAgentStatus(agent, one, emit);
    }
  }
}
