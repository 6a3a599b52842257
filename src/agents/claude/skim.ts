import type { Emit } from '../agent';
import { finishQuietCall } from './results';
import { setUsage, type State } from './state';
import { mayHoldChange } from './subagents';

/** Rows that hold nothing for the ledger. */
export const BOOKKEEPING = new Set(
  `progress file-history-snapshot file-history-delta last-prompt mode permission-mode atis-latch tools-used call-started
  declined-call cost-state api-request api-request-shape api-request-blob api-request-route bridge-session
  agent-name agent-color agent-setting tag worktree-state attribution-snapshot content-replacement`.split(/\s+/),
);

const HEAD_LENGTH = 640;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const PARENT_KEY = Buffer.from('Uuid":');
const STOP_HOOK = Buffer.from('"Stop"');

// Each pattern walks from the row's first byte over keys with plain values, so text inside a value cannot match it.
const PLAIN_KEYS = String.raw`(?:"(?!type")\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|\w+),)*`;
const OPENING = new RegExp(String.raw`^\{${PLAIN_KEYS}(?:"type":"([\w-]+)",${PLAIN_KEYS})?`);
const RESULT = /"message":\{"role":"user","content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":"/y;
const THINKING = /"message":\{(?:"(?:id|type|role|model)":"[\w.-]+",)*"content":\[\{"type":"thinking","thinking":"/y;
const ATTACHMENT = /"attachment":\{"type":"(?!queued_command"|hook_additional_context"|hook_success")/y;
const USAGE =
  /^"\}\],(?:"stop_\w+":(?:null|"\w+"),)*"usage":\{"input_tokens":(\d+),"cache_creation_input_tokens":(\d+),"cache_read_input_tokens":(\d+),(?:"cache_creation":\{[^{}]*\},)?"output_tokens":(\d+)[,}]/;

/** Deals with the rows that make up most of a transcript's bytes, reading only their outline. */
export function skim(state: State, bytes: Buffer, _line: number, emit: Emit): boolean {
  const head = bytes.toString('latin1', 0, HEAD_LENGTH);
  const [opening = '', type] = OPENING.exec(head) ?? [];
  if (type === 'progress' && state.hasJustReplied && bytes.includes(STOP_HOOK)) return false;
  if (type !== undefined && BOOKKEEPING.has(type)) return isOneRow(bytes);
  if (state.thread !== 'main') return false;
  if (opening.includes('"isSidechain":true,')) return skimSidechain(state, bytes, type);

  if (type === 'user') return skimResult(state, bytes, head, opening.length, emit);
  if ((type ?? 'assistant') === 'assistant' && matchAt(THINKING, head, opening.length)) {
    return skimThinking(state, bytes, THINKING.lastIndex, emit);
  }
  return (type ?? 'attachment') === 'attachment' && !!matchAt(ATTACHMENT, head, opening.length) && isOneRow(bytes);
}

function skimSidechain({ sidechainCalls }: State, bytes: Buffer, type: string | undefined): boolean {
  if (type === 'user') return !sidechainCalls.some(({ id }) => bytes.includes(id)) && isOneRow(bytes);
  return type === 'assistant' && !mayHoldChange(bytes.toString('latin1')) && isOneRow(bytes);
}

function skimResult(state: State, bytes: Buffer, head: string, from: number, emit: Emit): boolean {
  const id = matchAt(RESULT, head, from)?.[1];
  const index = state.calls.findIndex((call) => call.id === id);
  const call = state.calls[index];
  if ((call?.kind !== 'file' && call?.kind !== 'other') || call.showsSecrets) return false;
  const start = RESULT.lastIndex;
  const end = endOfString(bytes, start);
  // An error flag or a second block would come between the text and these brackets.
  if (end < 0 || bytes.toString('latin1', end, end + 4) !== '"}]}' || !isOneRow(bytes)) return false;
  state.calls.splice(index, 1);
  finishQuietCall(call, bytes.toString('latin1', start, start + 16), emit);
  return true;
}

function skimThinking(state: State, bytes: Buffer, from: number, emit: Emit): boolean {
  const thought = endOfString(bytes, from);
  if (thought < 0 || bytes.toString('latin1', thought, thought + 15) !== '","signature":"') return false;
  const end = endOfString(bytes, thought + 15);
  const usage = end < 0 ? null : USAGE.exec(bytes.toString('latin1', end, end + 400));
  if (!usage || !isOneRow(bytes)) return false;
  setUsage(state, Number(usage[1]) + Number(usage[2]) + Number(usage[3]) + Number(usage[4]), emit);
  return true;
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function endOfString(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(QUOTE, from); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) {
    let before = at - 1;
    while (bytes[before] === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return -1;
}

/** A row that was cut short may have the next one on the same line, which begins with its parent's id. */
function isOneRow(bytes: Buffer): boolean {
  return bytes.indexOf(PARENT_KEY, 14) < 0;
}
