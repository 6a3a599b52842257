import { dirname } from 'node:path';
import type { Emit, JsonObject, LineFormat } from '../agent';
import { isObject, numberOf, objectOf, stringOf, timeOf } from '../json';
import { nothingWaiting, shareSecrets } from '../waiting';
import { readCall, readOutput } from './calls';
import { baseOf, parentOf } from './find';
import { readAgentMail, readContextMessage, readPrompt, readReply } from './messages';
import { readCommandEnd, readChanges, readItem } from './results';
import type { State } from './state';
import { noteThread, readSubagentChanges } from './subagents';

export const rollout: LineFormat<State> = {
  kind: 'lines',
  shareSecrets,
  recognises: (records) =>
    records.some(
      ({ type, payload }) => isObject(payload) && /^(session_meta|response_item|event_msg)$/.test(stringOf(type) ?? ''),
    ),
  start: (path) => ({
    subagents: path ? { folder: dirname(path), generation: 0, threads: [], ends: [] } : undefined,
    hasHeader: false,
    hasItems: false,
    marksTurns: false,
    firstOwnOrdinal: 0,
    prompted: false,
    turnLines: [],
    waiting: nothingWaiting(),
  }),
  read,
  skim,
  continues: baseOf,
};

/** Record and payload types that say nothing which another record does not. */
const PASSED_OVER = new Set(
  `world_state token_usage_record inter_agent_communication_metadata reasoning agent_reasoning
  agent_reasoning_raw_content context_compacted thread_settings_applied web_search_end dynamic_tool_call_request
  dynamic_tool_call_response ghost_snapshot item_started entered_review_mode exited_review_mode
  view_image_tool_call tool_search_call tool_search_output image_generation_call image_generation_end error warning
  compaction collab_agent_spawn_end collab_agent_interaction_end collab_waiting_end collab_close_end turn_diff
  guardian_assessment thread_goal_updated undo_completed`.split(/\s+/),
);

function read(state: State, record: JsonObject, line: number, emitAt: Emit): string | undefined {
  if ((numberOf(record.ordinal) ?? Infinity) < state.firstOwnOrdinal) return undefined;
  const time = timeOf(record.timestamp);
  const emit: Emit = (happening) => {
    emitAt(happening, time);
    if (happening.kind === 'subagent-ended') readSubagentChanges(rollout, state, { name: happening.id, time }, emit);
  };
  const payload = objectOf(record.payload);
  const type = stringOf(record.type) ?? 'untyped';
  switch (type) {
    case 'session_meta':
      readHeader(state, payload, emit);
      return undefined;
    case 'turn_context': {
      const model = stringOf(payload.model);
      if (model && model !== state.model) emit({ kind: 'session', model });
      state.model = model?.slice(0, 200);
      return undefined;
    }
    case 'compacted':
      // A /compact is a turn of its own, with no prompt in it.
      emit({
        kind: 'compaction',
        trigger: state.prompted ? 'auto' : 'unknown',
        summary: stringOf(payload.message) || undefined,
      });
      return undefined;
    case 'response_item':
      return readResponseItem(state, payload, emit) ? undefined : unknown(type, payload);
    case 'event_msg':
      return readEvent(state, payload, line, emit) ? undefined : unknown(type, payload);
    default:
      return PASSED_OVER.has(type) ? undefined : type;
  }
}

function unknown(type: string, payload: JsonObject): string | undefined {
  const inner = stringOf(payload.type) ?? 'untyped';
  return PASSED_OVER.has(inner) ? undefined : `${type}/${inner}`;
}

function readHeader(state: State, meta: JsonObject, emit: Emit): void {
  if (state.hasHeader && !isObject(meta.history_base)) return;
  state.hasHeader = true;
  state.thread = stringOf(meta.id)?.slice(0, 100);
  state.hasItems = meta.history_mode === 'paginated';
  state.prompted = false;
  state.firstOwnOrdinal = numberOf(meta.subagent_history_start_ordinal) ?? 0;
  const particulars = {
    id: stringOf(meta.id),
    cwd: stringOf(meta.cwd),
    branch: stringOf(objectOf(meta.git).branch),
    version: stringOf(meta.cli_version),
    parent: parentOf(meta),
  };
  emit({ kind: 'session', ...particulars });
}

function readResponseItem(state: State, item: JsonObject, emit: Emit): boolean {
  switch (item.type) {
    case 'message':
      readContextMessage(item, emit);
      return true;
    case 'agent_message':
      readAgentMail(item, emit);
      return true;
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call':
      readCall(state, item, emit);
      return true;
    case 'function_call_output':
    case 'custom_tool_call_output':
      readOutput(state, item, emit);
      return true;
    case 'web_search_call':
      emit({ kind: 'tool', name: 'web_search' });
      return true;
    default:
      return false;
  }
}

function readEvent(state: State, event: JsonObject, line: number, emit: Emit): boolean {
  switch (event.type) {
    case 'user_message':
      if (!state.hasItems) readPrompt(state, stringOf(event.message) ?? '', line, emit);
      return true;
    case 'agent_message':
      if (!state.hasItems) readReply(state, stringOf(event.message) ?? '', emit, event.phase);
      return true;
    case 'item_completed':
      readItem(state, objectOf(event.item), line, emit);
      return true;
    case 'sub_agent_activity':
      noteThread(state, event);
      return true;
    case 'exec_command_end':
      readCommandEnd(state, event, emit);
      return true;
    case 'patch_apply_end':
      if (!state.hasItems) readChanges(state, event, emit);
      return true;
    case 'mcp_tool_call_end': {
      // Outside code mode the call has a record of its own.
      const name = stringOf(objectOf(event.invocation).tool);
      if (name && stringOf(event.call_id)?.startsWith('exec-')) emit({ kind: 'tool', name });
      return true;
    }
    case 'token_count': {
      const info = objectOf(event.info);
      const used = numberOf(objectOf(info.last_token_usage).total_tokens);
      if (used !== undefined) emit({ kind: 'usage', used, window: numberOf(info.model_context_window) });
      return true;
    }
    case 'task_started':
    case 'task_complete':
    case 'turn_aborted':
      if (event.type === 'turn_aborted' && state.prompted) emit({ kind: 'interruption' });
      state.marksTurns = true;
      state.prompted = false;
      emit({ kind: 'activity', state: event.type === 'task_started' ? 'busy' : 'idle' });
      return true;
    case 'thread_name_updated': {
      const title = stringOf(event.thread_name);
      if (title) emit({ kind: 'session', title });
      return true;
    }
    case 'thread_rolled_back': {
      const turns = numberOf(event.num_turns) ?? 0;
      const [from] = turns >= 1 ? state.turnLines.splice(-turns) : [];
      if (from !== undefined) emit({ kind: 'retraction', from });
      return true;
    }
    default:
      return false;
  }
}

const RECORD_START = '{"timestamp":"';
const OPENING =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)",(?:"id":"[\w-]*",)?(?:"call_id":"([\w-]*)"|"role":"(\w+)")?)?/;

function skim(state: State, bytes: Buffer): boolean {
  const [, type = '', inner = '', callId, role] = OPENING.exec(bytes.toString('latin1', 0, 300)) ?? [];
  const isWrapper = type === 'response_item' || type === 'event_msg';
  const isUnasked =
    callId !== undefined && inner.endsWith('_call_output') && !state.waiting.calls.some(({ id }) => id === callId);
  const saysNothing = isWrapper
    ? PASSED_OVER.has(inner) ||
      (type === 'response_item' && (isUnasked || (inner === 'message' && role === 'assistant')))
    : PASSED_OVER.has(type);
  // A line that is cut short, or has a second record glued to it, must go to the parser.
  return saysNothing && bytes.toString('latin1', bytes.length - 2) === '}}' && !bytes.includes(RECORD_START, 1);
}
