import type { Emit, JsonObject } from '../agent';
import { numberOf, objectOf, objectsOf, stringOf, textOf } from '../json';
import { addedLines, changeOf } from '../patch';
import { pathOfUri } from '../uri';
import { take } from '../waiting';
import { readPrompt, readReply } from './messages';
import { isRefusal } from './refusals';
import { commandOf, runningAs } from './shell';
import type { State } from './state';
import { noteThread } from './subagents';

export function readItem(state: State, item: JsonObject, line: number, emit: Emit): void {
  if (item.type === 'Plan') emit({ kind: 'plan', text: stringOf(item.text) ?? '', approved: false });
  if (item.type === 'SubAgentActivity') noteThread(state, item);
  if (!state.hasItems) return;
  switch (item.type) {
    case 'UserMessage':
      return readPrompt(state, textOf(item.content), line, emit);
    case 'AgentMessage':
      return readReply(state, textOf(item.content), emit, item.phase);
    case 'CommandExecution':
      return reportCommand(state, item, item.id, emit);
    case 'FileChange':
      return readChanges(state, item, emit);
    default:
      return;
  }
}

/** This record can come before or after the call's output, and whichever is first reports the command. */
export function readCommandEnd(state: State, event: JsonObject, emit: Emit): void {
  const isAwaited = state.waiting.calls.some(({ id, call }) => id === event.call_id && call.kind === 'shell');
  if (!state.hasItems && (isAwaited || event.source === 'user_shell')) reportCommand(state, event, event.call_id, emit);
}

export function readChanges(state: State, patch: JsonObject, emit: Emit): void {
  take(state.waiting, patch.call_id);
  if (isRefusal(patch.stderr)) {
    for (const path of Object.keys(objectOf(patch.changes))) emit({ kind: 'refusal', call: `Edit ${path}` });
  }
  if (patch.success === false || patch.status === 'failed' || patch.status === 'declined') return;
  for (const [path, value] of Object.entries(objectOf(patch.changes))) {
    const change = objectOf(value);
    const action = change.type === 'add' ? 'created' : change.type === 'delete' ? 'deleted' : 'edited';
    const added = action === 'created' ? stringOf(change.content) : addedLines(stringOf(change.unified_diff) ?? '');
    changeOf(path, action, added ?? '', stringOf(change.move_path)).forEach((file) => emit(file));
  }
}

function reportCommand(state: State, run: JsonObject, callId: unknown, emit: Emit): void {
  const call = take(state.waiting, runningAs(state, stringOf(run.process_id) ?? '')?.id ?? callId);
  if (run.status === 'declined') {
    if (isRefusal(run.aggregated_output)) emit({ kind: 'refusal', call: commandOf(run.command) });
    return;
  }
  const exitCode = numberOf(run.exit_code) ?? null;
  const cwd = pathOfUri(stringOf(run.cwd) ?? '') || undefined;
  if (call?.kind === 'shell' && call.running) emit({ kind: 'process-ended', id: call.running.process, exitCode });
  emit({
    kind: 'command',
    command: commandOf(run.command),
    exitCode,
    output: stringOf(run.aggregated_output) ?? '',
    cwd,
    by: run.source === 'user_shell' ? 'user' : undefined,
  });
  for (const part of exitCode === 0 ? objectsOf(run.parsed_cmd) : []) {
    const path = part.type === 'read' ? stringOf(part.path) : undefined;
    if (path)
      emit({ kind: 'file', path: /^(?:[\\/~$]|\w:)/.test(path) || !cwd ? path : `${cwd}/${path}`, action: 'read' });
  }
}
