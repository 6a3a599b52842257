import type { Emit, JsonObject, LineFormat } from '../agent';
import { numberOf, objectOf, objectsOf, parseObject, stringOf, textOf, timeOf } from '../json';
import { todosOf } from '../todos';
import { fileUse, keptUse, lastNumberIn, reportUse, shellUse, subagentUse, type ToolUse } from '../tool-use';
import { nothingWaiting, shareSecrets, take, wait, type Waiting } from '../waiting';

interface State {
  waiting: Waiting<ToolUse>;
  window?: number;
  inTurn: boolean;
}

const PASSED_OVER =
  /^(?:(?:agent|step|request|command|permission|sandbox|approval|compaction|session|llm)\/.*|assistant\/chunk|[\w-]+-chunks)$/;
const EXIT_NOTE = /\[exit code: (-?\d+)\]/g;

export const sessionLog: LineFormat<State> = {
  kind: 'lines',
  shareSecrets,
  recognises: ([first]) => first?.type === 'session' && 'createdAt' in first,
  start: () => ({ waiting: nothingWaiting(), inTurn: false }),
  read,
};

function read(state: State, record: JsonObject, _line: number, emitAt: Emit): string | undefined {
  const emit: Emit = (happening) => emitAt(happening, timeOf(record.time));
  const data = objectOf(record.data);
  const type = stringOf(record.type) ?? 'untyped';
  // A row that replaces earlier ones is a summary or a shortened copy, and nothing new happened in it.
  if (objectOf(record.surfaceOp).op === 'replace') return undefined;
  switch (type) {
    case 'session': {
      const parent = record.origin === 'subagent' ? (stringOf(record.parentSession) ?? 'unknown') : undefined;
      emit({ kind: 'session', id: stringOf(record.id), cwd: stringOf(record.cwd), parent });
      break;
    }
    case 'session/title':
    case 'request/context':
      state.window = numberOf(data.contextWindow) ?? state.window;
      emit({ kind: 'session', title: stringOf(data.title), model: stringOf(data.model) });
      break;
    case 'turn/start':
    case 'turn/end':
      if (state.inTurn && (objectOf(data.reason).kind ?? 'completed') !== 'completed') emit({ kind: 'interruption' });
      state.inTurn = type === 'turn/start';
      emit({ kind: 'activity', state: state.inTurn ? 'busy' : 'idle' });
      break;
    case 'user/message': {
      const text = textOf(data.content);
      if (objectOf(data.source).kind !== 'user' || !text.trim()) break;
      emit({ kind: 'human', text, via: 'prompt' });
      break;
    }
    case 'assistant/message':
      readReply(state, data, emit);
      break;
    case 'tool/call': {
      const use = useOf(stringOf(data.name) ?? '', parseObject(stringOf(data.arguments) ?? '') ?? {});
      wait(state.waiting, stringOf(data.callId) ?? '', keptUse(state.waiting, use));
      break;
    }
    case 'tool/result':
      readResult(state, data, emit);
      break;
    case 'todo/write':
      emit(todosOf(data.todos, 'content'));
      break;
    case 'compaction/summary':
      emit({ kind: 'compaction', trigger: state.inTurn ? 'auto' : 'manual', summary: textOf(data.summary) });
      break;
    default:
      return PASSED_OVER.test(type) ? undefined : type;
  }
  return undefined;
}

/** Earlier versions put a message's fields straight into the row, here and in a result. */
function readReply(state: State, { message, content, usage }: JsonObject, emit: Emit): void {
  const text = textOf(objectsOf(objectOf(message).content ?? content).filter((block) => block.type === 'text'));
  if (text.trim()) emit({ kind: 'reply', text });
  const used = ['inputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'outputTokens']
    .map((key) => numberOf(objectOf(usage)[key]) ?? 0)
    .reduce((sum, tokens) => sum + tokens);
  if (used > 0) emit({ kind: 'usage', used, window: state.window });
}

function readResult(state: State, data: JsonObject, emit: Emit): void {
  const message = objectOf(data.message);
  const id = stringOf(objectOf(message.source).callId ?? data.callId) ?? '';
  const use = take(state.waiting, id);
  if (!use) return;
  const [block = data] = objectsOf(message.content);
  const output = textOf(block.content);
  const succeeded = !block.isError;
  if (use.kind === 'shell') {
    const job = /^started background (?:job|task) (\S+)/i.exec(output)?.[1];
    if (job) return emit({ ...use, kind: 'process-started', id: job });
    const ranToItsEnd = succeeded && !/\[(?:timed out|killed by signal)/.test(output.slice(-200));
    const exitCode = lastNumberIn(output, EXIT_NOTE) ?? (ranToItsEnd ? 0 : undefined);
    return reportUse(use, { id, succeeded, exitCode, output: output.replace(EXIT_NOTE, '') }, emit);
  }
  // Only its result tells whether a write made the file or replaced it.
  if (use.kind === 'files' && output.includes('<content>\nCreated file')) {
    for (const file of use.files) if (file.action === 'edited') file.action = 'created';
  }
  reportUse(use, { id, succeeded, output }, emit);
}

function useOf(name: string, input: JsonObject): ToolUse {
  switch (name) {
    case 'bash':
    case 'pwsh':
      return shellUse(input.command, input.workdir);
    case 'read':
      return fileUse('read', input.file_path);
    case 'write':
    case 'edit':
      return fileUse('edited', input.file_path, input.content ?? input.new_string);
    case 'subagent':
      return subagentUse(input.description ?? input.prompt);
    default:
      return { kind: 'other', name };
  }
}
