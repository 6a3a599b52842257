import type { Emit, JsonObject } from '../agent';
import { numberOf, objectOf, stringOf, stringsOf } from '../json';
import { filesOfPatch } from '../patch';
import { changesOnly } from '../subagent-changes';
import {
  fileUse,
  keptUse,
  lastNumberIn,
  reportRefusal,
  reportUse,
  shellUse,
  subagentUse,
  type ToolUse,
} from '../tool-use';
import { keep, take, wait } from '../waiting';
import type { Call, State } from './state';
import { applyTodoSql } from './todos';

const EXIT_NOTE = /<(?:exited|shellId: \S+ completed) with exit code (-?\d+)>$/gm;
const BACKGROUND_NOTE = /<command (?:started in (?:detached )?background )?with shellId: ([\w-]{1,100})/;

export function readToolStart(state: State, start: JsonObject, emit: Emit): void {
  const call = callOf(state, stringOf(start.toolName) ?? '', start.arguments, emit);
  if (call) wait(state.waiting, stringOf(start.toolCallId) ?? '', call);
}

function callOf(state: State, name: string, argument: unknown, emit: Emit): Call | undefined {
  const input = objectOf(argument);
  const kept = (value: unknown): string => keep(state.waiting, stringOf(value) ?? '');
  if (name === 'ask_user') {
    emit({ kind: 'question', text: stringOf(input.question) ?? '', options: stringsOf(input.choices) });
    return { kind: 'question', text: kept(input.question) };
  }
  if (name === 'sql') {
    if (applyTodoSql(state, stringOf(input.query) ?? '')) {
      emit({ kind: 'todos', items: state.todos.map(({ text, status }) => ({ text, status })) });
    }
    return undefined;
  }
  if (name === 'exit_plan_mode') return { kind: 'plan', text: kept(input.summary) };
  if (/^(?:read|stop)_(?:bash|powershell|agent)$/.test(name)) {
    return { kind: 'look', handle: kept(input.shellId ?? input.agent_id), stops: name.startsWith('stop') };
  }
  if (name === 'report_intent' || name === 'skill' || name === 'task_complete') return undefined;
  return keptUse(state.waiting, useOf(name, input, stringOf(argument ?? '')));
}

function useOf(name: string, input: JsonObject, patch: string | undefined): ToolUse {
  switch (name) {
    case 'bash':
    case 'powershell':
      return shellUse(input.command);
    case 'view':
      return fileUse('read', input.path);
    case 'create':
      return fileUse('created', input.path, input.file_text);
    case 'edit':
      return fileUse('edited', input.path, input.new_str);
    case 'apply_patch':
      return { kind: 'files', files: filesOfPatch(patch ?? stringOf(input.input) ?? '') };
    case 'task':
      return subagentUse(input.description ?? input.prompt);
    default:
      return { kind: 'other', name };
  }
}

export function readToolEnd(state: State, end: JsonObject, emit: Emit): void {
  const id = stringOf(end.toolCallId) ?? '';
  const call = take(state.waiting, id);
  if (!call) return;
  const told = stringOf(objectOf(end.result).content) ?? '';
  const exitCode = numberOf(objectOf(end.shellExecution).exitCode) ?? lastNumberIn(told, EXIT_NOTE);
  const result = { id, succeeded: end.success !== false, exitCode, output: told.replace(EXIT_NOTE, '') };
  const error = stringOf(objectOf(end.error).message) ?? '';
  const feedback = /^The user rejected this tool call\. User feedback: ([^]+)/.exec(error)?.[1];
  if (feedback) emit({ kind: 'human', text: feedback, via: 'refusal' });
  else if (error.startsWith('The user rejected this tool call') && (call.kind === 'shell' || call.kind === 'files'))
    reportRefusal(call, emit);
  switch (call.kind) {
    case 'question': {
      // In autopilot the agent is told this in place of an answer.
      const text = /^User (?:selected|responded): (?!The user is not available)([^]+)/.exec(told)?.[1];
      if (text) emit({ kind: 'human', text, via: 'answer', about: call.text });
      return;
    }
    case 'plan':
      return emit({ kind: 'plan', text: call.text, approved: told.startsWith('Plan approved') });
    case 'look':
      if (/^Agent (?:is idle|completed)/.test(told)) {
        emit({ kind: 'subagent-ended', id: call.handle, findings: told.replace(/^.*\s*(?:\[Turn \d+\]\s*)?/, '') });
      } else if (call.stops || exitCode !== undefined) endShell(state, call.handle, result, emit);
      return;
    default: {
      const shell = exitCode === undefined ? BACKGROUND_NOTE.exec(told.slice(-400))?.[1] : undefined;
      const agent = /^Agent started in background with agent_id: ([\w-]+)/.exec(told)?.[1];
      if (call.kind === 'shell' && shell) {
        wait(state.waiting, `shell ${shell}`, call);
        emit({ kind: 'process-started', id: shell, command: call.command });
      } else if (call.kind === 'subagent' && agent) emit({ kind: 'subagent-started', id: agent, task: call.task });
      else reportUse(call, result, emit);
    }
  }
}

/** Of a subagent's records, only the calls that can change the project are followed. */
export function readSubagentTool(state: State, type: string, data: JsonObject, emit: Emit): void {
  const id = `subagent ${stringOf(data.toolCallId)}`;
  if (type === 'tool.execution_start') {
    const use = useOf(stringOf(data.toolName) ?? '', objectOf(data.arguments), stringOf(data.arguments));
    const mayChange = use.kind === 'shell' || (use.kind === 'files' && data.toolName !== 'view');
    if (mayChange) wait(state.waiting, id, keptUse(state.waiting, use));
  } else if (type === 'tool.execution_complete') {
    const call = take(state.waiting, id);
    const output = stringOf(objectOf(data.result).content) ?? '';
    const result = { id, succeeded: data.success !== false, output, exitCode: lastNumberIn(output, EXIT_NOTE) };
    if (call?.kind === 'shell' || call?.kind === 'files') reportUse(call, result, changesOnly(emit));
  }
}

export function endShell(state: State, id: string, result: { exitCode?: number; output: string }, emit: Emit): void {
  const call = take(state.waiting, `shell ${id}`);
  if (call?.kind !== 'shell') return;
  emit({ kind: 'process-ended', id, exitCode: result.exitCode ?? null });
  reportUse(call, { id, succeeded: false, exitCode: result.exitCode, output: result.output }, emit);
}
