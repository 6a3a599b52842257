import type { Emit, JsonObject, LineFormat } from '../agent';
import { arrayOf, isObject, numberOf, objectOf, stringOf, timeOf } from '../json';
import { nothingWaiting, shareSecrets } from '../waiting';
import type { State } from './state';
import { endShell, readSubagentTool, readToolEnd, readToolStart } from './tools';

const CHARACTERS_A_TOKEN = 4;
const PASSED_OVER =
  /^(?:(?:model|permission|subagent|hook|assistant)\..*|session\.(?:info|warning|error|mode_changed|plan_changed|permissions_changed|auto_mode_resolved|usage_checkpoint|workspace_file_changed|truncation|binary_asset)|tool\.user_requested)$/;

export const eventLog: LineFormat<State> = {
  kind: 'lines',
  shareSecrets,
  recognises: (records) =>
    records.some(
      ({ type, data }) =>
        isObject(data) && /^(?:session\.start|(?:user|assistant)\.message)$/.test(stringOf(type) ?? ''),
    ),
  start: () => ({ waiting: nothingWaiting(), todos: [], context: { used: 0, fixed: 0, isCounted: false } }),
  read,
};

function read(state: State, record: JsonObject, _line: number, emitAt: Emit): string | undefined {
  const emit: Emit = (happening) => emitAt(happening, timeOf(record.timestamp));
  const data = objectOf(record.data);
  const type = stringOf(record.type) ?? 'untyped';
  if (record.agentId) {
    readSubagentTool(state, type, data, emit);
    return undefined;
  }
  const text = stringOf(data.content ?? objectOf(data.result).content) ?? '';
  // The system prompt is logged again whenever it changes, but is in the context once.
  if (type !== 'system.message' || state.context.used === 0) state.context.used += text.length / CHARACTERS_A_TOKEN;
  switch (type) {
    case 'session.start':
    case 'session.resume':
    case 'session.context_changed': {
      const { cwd, branch } = objectOf(data.context ?? data);
      const [id, version, model] = [data.sessionId, data.copilotVersion, data.selectedModel].map(stringOf);
      emit({ kind: 'session', id, version, model, cwd: stringOf(cwd), branch: stringOf(branch) });
      break;
    }
    case 'session.model_change':
    case 'session.title_changed':
      emit({ kind: 'session', model: stringOf(data.newModel), title: stringOf(data.title) });
      break;
    case 'user.message':
      if (data.source || !text.trim()) break;
      emit({ kind: 'human', text, via: data.delivery === 'steering' ? 'queued' : 'prompt' });
      emit({ kind: 'activity', state: 'busy' });
      break;
    case 'assistant.message':
      if (text.trim()) emit({ kind: 'reply', text });
      if (!state.context.isCounted) {
        emit({ kind: 'usage', used: Math.ceil(state.context.used), window: state.context.window, estimated: true });
      }
      emit({ kind: 'activity', state: arrayOf(data.toolRequests).length > 0 ? 'busy' : 'idle' });
      break;
    case 'session.task_complete':
      emit({ kind: 'reply', text: stringOf(data.summary) ?? '' });
      emit({ kind: 'activity', state: 'idle' });
      break;
    case 'abort':
      emit({ kind: 'activity', state: 'idle' });
      break;
    case 'tool.execution_start':
      readToolStart(state, data, emit);
      break;
    case 'tool.execution_complete':
      readToolEnd(state, data, emit);
      break;
    case 'skill.invoked':
      emit({ kind: 'skill', name: stringOf(data.name) ?? 'skill' });
      break;
    case 'system.notification': {
      const { type: news, agentId: id, shellId, exitCode } = objectOf(data.kind);
      if (typeof id === 'string' && (news === 'agent_idle' || news === 'agent_completed'))
        emit({ kind: 'subagent-ended', id, findings: '' });
      endShell(state, stringOf(shellId) ?? '', { exitCode: numberOf(exitCode), output: '' }, emit);
      break;
    }
    case 'hook.end': {
      const injected = stringOf(objectOf(data.output).additionalContext);
      if (injected) emit({ kind: 'injected', text: injected });
      break;
    }
    case 'session.usage_record': {
      const { inputTokens, outputTokens, maxPromptTokens } = objectOf(data.usage);
      state.context.isCounted = true;
      count(state, sumOf(inputTokens, outputTokens), maxPromptTokens, emit);
      break;
    }
    case 'session.compaction_start':
    case 'session.shutdown':
      state.context.fixed = sumOf(data.systemTokens, data.toolDefinitionsTokens) ?? state.context.fixed;
      if (!state.context.isCounted) count(state, numberOf(data.currentTokens), data.tokenLimit, emit);
      if (type === 'session.shutdown') emit({ kind: 'activity', state: 'idle' });
      break;
    case 'session.compaction_complete':
      if (data.success !== false) readCompaction(state, data, emit);
      break;
    case 'system.message':
      break;
    default:
      return PASSED_OVER.test(type) ? undefined : type;
  }
  return undefined;
}

function readCompaction(state: State, data: JsonObject, emit: Emit): void {
  const summary = stringOf(data.summaryContent);
  const trigger = data.trigger === 'manual' ? 'manual' : data.trigger === 'threshold' ? 'auto' : 'unknown';
  // The record's own before and after count the conversation alone.
  const after = sumOf(data.systemTokens, data.conversationTokens, data.toolDefinitionsTokens);
  const before = Math.ceil(Math.max(state.context.used, numberOf(data.preCompactionTokens) ?? 0));
  emit({ kind: 'compaction', trigger, before, after, summary });
  state.context.used = state.context.fixed + (summary?.length ?? 0) / CHARACTERS_A_TOKEN;
  count(state, after, data.tokenLimit, emit);
}

function count(state: State, used: number | undefined, limit: unknown, emit: Emit): void {
  if (used === undefined) return;
  state.context.used = used;
  state.context.window = numberOf(limit) ?? state.context.window;
  emit({ kind: 'usage', used, window: state.context.window });
}

function sumOf(...values: unknown[]): number | undefined {
  return values.reduce<number>((sum, value) => sum + (numberOf(value) ?? 0), 0) || undefined;
}
