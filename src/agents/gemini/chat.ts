import { createHash } from 'node:crypto';
import { dirname, join, resolve } from 'node:path';
import type { Emit, JsonObject, LineFormat, WholeFormat } from '../agent';
import { isObject, numberOf, objectOf, objectsOf, parseObject, stringOf, stringsOf, timeOf } from '../json';
import { reportChanges } from '../subagent-changes';
import { isPlainId, subagentText } from '../subagent-file';
import { countUnknown, nothingSkipped, opensWithKeys, readDocument } from '../whole';
import { projectRootOf } from './find';
import { readToolCall } from './tools';

interface State {
  /** The newest messages. Each is written again whenever it changes, and must be reported once. */
  seen: Seen[];
  /** When a compaction's summary was written, while the messages that it kept follow again under new ids. */
  copyingSince?: number;
  hasPrompt: boolean;
  /** The log's folder, and the folder in it that is named after the session and holds its subagents' logs. */
  folder?: string;
  session?: string;
}

interface Seen {
  id: string;
  line: number;
  /** A digest of the words, once they have been reported. */
  words?: string;
  /** The places of the tool calls that have been reported. */
  tools: number[];
}

const MESSAGES_REMEMBERED = 1000;
/** The copies come at once. A `$patch` ends them, but not every version writes one. */
const COPYING_TIME = 30_000;
const SUMMARY = '<state_snapshot>';
const ENDED = new Set<unknown>(['success', 'cancelled', 'error']);

export const chatLog: LineFormat<State> = {
  kind: 'lines',
  recognises: ([first]) => first !== undefined && 'sessionId' in first && 'projectHash' in first && !first.messages,
  start: (path) => ({ seen: [], hasPrompt: false, folder: path && dirname(path) }),
  read,
};

/** Older versions keep one JSON document. */
export const chatDocument: WholeFormat = {
  kind: 'whole',
  recognises: (head, records) => !chatLog.recognises(records) && opensWithKeys(head, 'projectHash', 'messages'),
  async read({ path }, at) {
    const { messages, ...header } = await readDocument(path);
    const state = chatLog.start();
    const skipped = nothingSkipped();
    at(1)({ kind: 'session', cwd: await projectRootOf(resolve(path, '../..')) });
    for (const [index, record] of [header, ...objectsOf(messages)].entries()) {
      countUnknown(skipped, read(state, record, index + 1, at(index + 1)));
    }
    return skipped;
  },
};

function read(state: State, record: JsonObject, line: number, emit: Emit): string | undefined {
  if ('projectHash' in record) {
    state.session = stringOf(record.sessionId)?.slice(0, 100);
    const parent = record.kind === 'subagent' ? 'unknown' : undefined;
    emit({ kind: 'session', id: stringOf(record.sessionId), parent }, timeOf(record.startTime));
  } else if ('$rewindTo' in record) {
    const from = state.seen.findLast(({ id }) => id === record.$rewindTo)?.line;
    if (from === undefined) return undefined;
    state.seen = state.seen.filter((seen) => seen.line < from);
    emit({ kind: 'retraction', from });
  } else if (isObject(record.$set)) {
    const title = stringOf(record.$set.summary);
    if (title) emit({ kind: 'session', title });
    readHistory(state, objectsOf(record.$set.messages), line, emit);
  } else if (isObject(record.$patch)) {
    state.copyingSince = undefined;
  } else {
    return readMessage(state, record, line, emit);
  }
  return undefined;
}

/** The whole history, written again after a rewind or a compaction. Only a summary is new in it. */
function readHistory(state: State, messages: JsonObject[], line: number, emit: Emit): void {
  const isRepeat = state.hasPrompt;
  for (const message of messages) {
    if (!isRepeat || state.copyingSince !== undefined || wordsOf(message.content).includes(SUMMARY)) {
      readMessage(state, message, line, emit);
    }
  }
  if (messages.length > 0) state.copyingSince = undefined;
}

function readMessage(state: State, message: JsonObject, line: number, emitAt: Emit): string | undefined {
  const { type } = message;
  if (type === 'info' || type === 'error' || type === 'warning') return undefined;
  if (type !== 'user' && type !== 'gemini') return stringOf(type) ?? 'untyped';
  const emit: Emit = (happening, time) => emitAt(happening, time ?? timeOf(message.timestamp));
  const seen = remember(state, stringOf(message.id)?.slice(0, 100) ?? `line ${line}`, line);
  const text = wordsOf(message.content);
  const isNew = text !== '' && !seen.words;
  const words = isNew ? createHash('sha256').update(text).digest('base64').slice(0, 12) : seen.words;
  if (state.copyingSince !== undefined && (timeOf(message.timestamp) ?? 0) <= state.copyingSince + COPYING_TIME) {
    // A rewind to a copy has to withdraw the original.
    if (isNew) seen.line = state.seen.findLast((one) => one.words === words)?.line ?? line;
    seen.words = words;
    return undefined;
  }
  state.copyingSince = undefined;
  seen.words = words;
  if (type === 'gemini') readReply(state, message, seen, isNew ? text : '', emit);
  else if (isNew) readUserText(state, message, text, emit);
  return undefined;
}

function readReply(state: State, message: JsonObject, seen: Seen, newText: string, emit: Emit): void {
  if (newText) emit({ kind: 'reply', text: newText });
  const calls = objectsOf(message.toolCalls);
  for (const [place, call] of calls.entries()) {
    if (!ENDED.has(call.status) || seen.tools.includes(place)) continue;
    seen.tools.push(place);
    if (call.status !== 'error') readToolCall(call, emit);
    readSubagentChanges(state, stringOf(call.agentId), emit);
  }
  const [input, output = 0] = ['input', 'output'].map((key) => numberOf(objectOf(message.tokens)[key]));
  if (input) {
    emit({ kind: 'session', model: stringOf(message.model) });
    emit({ kind: 'usage', used: input + output });
  }
  emit({ kind: 'activity', state: seen.words && calls.length === 0 ? 'idle' : 'busy' });
}

function readSubagentChanges({ folder, session }: State, id: string | undefined, emit: Emit): void {
  if (!folder || !isPlainId(session) || !isPlainId(id)) return;
  const lines = subagentText(join(folder, session, `${id}.jsonl`)).split('\n');
  const own = chatLog.start();
  reportChanges((at) => lines.forEach((text, line) => read(own, parseObject(text) ?? {}, line, at(line))), emit);
}

function readUserText(state: State, message: JsonObject, text: string, emit: Emit): void {
  if (text.startsWith('<session_context>')) {
    const cwd = /Workspace Directories:\*\*\r?\n +- (.+)|working in the directory: (.+)/.exec(text);
    if (cwd) emit({ kind: 'session', cwd: (cwd[1] ?? cwd[2])?.trim() });
  } else if (text.startsWith(SUMMARY) || (text.startsWith('<scratchpad>') && text.includes(SUMMARY))) {
    state.copyingSince = timeOf(message.timestamp) ?? 0;
    emit({ kind: 'compaction', trigger: 'unknown', summary: text });
  } else {
    const [before = '', ...injections] = text.split('<hook_context>');
    const pieces = injections.map((piece) => piece.split('</hook_context>'));
    for (const [injected = ''] of pieces) emit({ kind: 'injected', text: injected });
    const typed = wordsOf(message.displayContent) || [before, ...pieces.map((piece) => piece[1])].join('');
    const [prompt = ''] = typed.split('--- Content from referenced files ---', 1);
    if (!prompt.trim() || /^(?:System: |Please continue\.$|I ran the following shell command:)/.test(prompt)) return;
    state.hasPrompt = true;
    emit({ kind: 'human', text: prompt.trim(), via: 'prompt' });
    emit({ kind: 'activity', state: 'busy' });
  }
}

function remember(state: State, id: string, line: number): Seen {
  const earlier = state.seen.findLast((one) => one.id === id);
  if (earlier) return earlier;
  const seen: Seen = { id, line, tools: [] };
  if (state.seen.push(seen) > MESSAGES_REMEMBERED) state.seen.shift();
  return seen;
}

/** Text that comes with a tool's response is the tool's, and a thought is not said. */
function wordsOf(content: unknown): string {
  const parts = objectsOf(content);
  if (parts.some((part) => part.functionResponse)) return '';
  return (stringOf(content) ?? stringsOf(parts.map((part) => !part.thought && part.text)).join('\n')).trim();
}
