import { pathWithin } from '../../ledger/paths';
import type { Emit, JsonObject, LineFormat } from '../agent';
import { numberOf, objectOf, objectsOf, stringOf, stringsOf, textOf, timeOf } from '../json';
import { readCall } from './calls';
import { readPrompt, readQueueOperation, readQueued } from './prompts';
import { readResult } from './results';
import { readFiring } from './schedules';
import { BOOKKEEPING, skim } from './skim';
import { setActivity, setParticulars, setUsage, startState, type State } from './state';
import { readSubagentChanges, readSubagentRow } from './subagents';

const CONVERSATION = new Set(['user', 'assistant', 'system', 'attachment']);
const OWN_ROWS = new Set(['file-history-snapshot', 'queue-operation', 'permission-mode', 'ai-title', 'last-prompt']);

/** A first request larger than this held more than the system prompt and the tools. */
const USUAL_OVERHEAD = 20_000;

export const claudeFormat: LineFormat<State> = { kind: 'lines', recognises, start: startState, read, skim };

function recognises(records: JsonObject[]): boolean {
  return records.some((row) => {
    const type = stringOf(row.type) ?? '';
    if (type === 'user' || type === 'assistant') return 'role' in objectOf(row.message) || 'parentUuid' in row;
    return OWN_ROWS.has(type) || 'parentUuid' in row || (type === 'summary' && 'leafUuid' in row);
  });
}

function read(state: State, row: JsonObject, line: number, emitAt: Emit): string | undefined {
  const type = stringOf(row.type) ?? 'untyped';
  if (type === 'progress' && state.hasJustReplied && objectOf(row.data).hookEvent === 'Stop') {
    setActivity(state, 'idle', emitAt);
  }
  if (BOOKKEEPING.has(type)) return undefined;
  const time = timeOf(row.timestamp);
  const emit: Emit = (happening, when) => {
    emitAt(happening, when ?? time);
    if (happening.kind === 'subagent-ended') readSubagentChanges(state, happening.id, time, emit);
  };
  if (CONVERSATION.has(type) && !belongsToThread(state, row)) {
    if (type === 'user' || type === 'assistant') readSubagentRow(state.sidechainCalls, row, emit);
    return undefined;
  }

  switch (type) {
    case 'user':
      readUser(state, row, line, emit, emitAt);
      break;
    case 'assistant':
      readAssistant(state, row, emit, emitAt);
      break;
    case 'system':
      readSystem(state, row, emit);
      break;
    case 'attachment':
      readAttachment(state, objectOf(row.attachment), emit);
      break;
    case 'queue-operation':
      readQueueOperation(state, row, emit);
      break;
    case 'pr-link':
      if (typeof row.prUrl === 'string') emit({ kind: 'pull-request', url: row.prUrl, opened: false });
      break;
    case 'custom-title':
      state.hasCustomTitle = true;
      setParticulars(state, { title: stringOf(row.customTitle) }, emit);
      break;
    case 'ai-title':
    case 'summary':
      if (!state.hasCustomTitle) setParticulars(state, { title: stringOf(row.aiTitle ?? row.summary) }, emit);
      break;
    default:
      return type;
  }
  return undefined;
}

function belongsToThread(state: State, row: JsonObject): boolean {
  if (row.isSidechain !== true) state.thread = 'main';
  else if (typeof row.agentId === 'string') state.thread ??= 'subagent';
  return row.isSidechain !== true || state.thread === 'subagent';
}

/** The folder is the one that the session began in: later rows follow the shell's `cd`. */
function readParticulars(state: State, row: JsonObject, model: string | undefined, emit: Emit): void {
  const session = stringOf(row.sessionId);
  const isSubagent = state.thread === 'subagent';
  setParticulars(
    state,
    {
      id: isSubagent ? stringOf(row.agentId) : session,
      parent: isSubagent ? session : undefined,
      cwd: state.particulars.cwd ?? stringOf(row.cwd),
      branch: row.gitBranch === 'HEAD' || isInWorktree(state, row) ? undefined : stringOf(row.gitBranch),
      version: stringOf(row.version),
      model,
    },
    emit,
  );
}

/** A row names the branch of its own folder, which may be that of a worktree inside the project. */
function isInWorktree({ particulars: { cwd: home } }: State, row: JsonObject): boolean {
  return /(?:^|\/)(?:\.git|\.?worktrees?)\//.test(pathWithin(stringOf(row.cwd) ?? '', home) ?? '');
}

function readUser(state: State, row: JsonObject, line: number, emit: Emit, emitUntimed: Emit): void {
  const { content } = objectOf(row.message);
  const blocks = objectsOf(content);
  const results = blocks.filter((block) => block.type === 'tool_result');
  for (const result of results) readResult(state, result, row, line, emit, emitUntimed);
  const texts = typeof content === 'string' ? [content] : stringsOf(blocks.map((block) => block.text));
  if (texts.length === 0) return;

  readParticulars(state, row, undefined, emit);
  if (row.isCompactSummary === true) readSummary(state, texts.join('\n'), emit);
  else readPrompt(state, texts, row, line, emit);
}

function readAssistant(state: State, row: JsonObject, emit: Emit, emitUntimed: Emit): void {
  const message = objectOf(row.message);
  if (message.model === '<synthetic>' || row.isApiErrorMessage === true) return setActivity(state, 'idle', emit);
  const blocks = objectsOf(message.content);
  const calls = blocks.filter((block) => block.type === 'tool_use');
  const text = textOf(message.content).trim();
  if (text || calls.length > 0) {
    readParticulars(state, row, stringOf(message.model), emit);
    state.isLinked ||= typeof row.parentUuid === 'string';
    state.window = stringOf(row.requestedModel ?? message.model)?.endsWith('[1m]') ? 1_000_000 : undefined;
  }
  setUsage(state, tokensOf(objectOf(message.usage)), emitUntimed);

  if (text) {
    const isLast = calls.length === 0 && endsTurn(state, message.stop_reason, text);
    if (!isLast) setActivity(state, 'busy', emit);
    state.lastReply = stringOf(row.uuid);
    state.hasJustReplied = true;
    state.mayBeCut = message.stop_reason !== 'end_turn';
    emit({ kind: 'reply', text });
    if (isLast) setActivity(state, 'idle', emit);
  }
  for (const call of calls) readCall(state, call, row, emit);
}

function tokensOf(usage: JsonObject): number {
  const parts = [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
  return parts.reduce<number>((sum, part) => sum + (numberOf(part) ?? 0), numberOf(usage.output_tokens) ?? 0);
}

const ANNOUNCES_A_STEP =
  /[:：]$|^(?:Now|Next),? (?!it|the|you|all|every)[^\n]*$|(?:^|[.!\n] ?)(?:Now,? |First,? )?(?:[Ll]et me(?! know)|[Ll]et's|I'll|I will) [^\n]*$/;

/** Older versions write a row before they know why the reply stopped, and mark no end of a turn: the words decide. */
function endsTurn(state: State, stopReason: unknown, text: string): boolean {
  if (typeof stopReason === 'string') return stopReason !== 'tool_use' && stopReason !== 'pause_turn';
  return !state.hasStopHook && state.calls.length === 0 && !ANNOUNCES_A_STEP.test(text.slice(-240));
}

function readSystem(state: State, row: JsonObject, emit: Emit): void {
  if (row.subtype === 'scheduled_task_fire') readFiring(state, row, emit);
  if (row.subtype === 'stop_hook_summary') state.hasStopHook = true;
  if (row.subtype === 'turn_duration' || row.subtype === 'stop_hook_summary') setActivity(state, 'idle', emit);
  if (row.subtype !== 'compact_boundary') return;
  const { trigger, preTokens, postTokens } = objectOf(row.compactMetadata);
  const [before, after] = [numberOf(preTokens), numberOf(postTokens)];
  emit({
    kind: 'compaction',
    trigger: trigger === 'auto' || trigger === 'manual' ? trigger : 'unknown',
    before,
    after,
  });
  state.overhead = Math.min(state.overhead ?? 0, USUAL_OVERHEAD, Math.floor((before ?? Infinity) / 2));
  state.awaitsSummarySize = after === undefined;
  // Rows from before a compaction cannot be rewound to by a prompt that has no parent.
  state.forks = state.forks.filter((fork) => !fork.parents.includes(null));
  estimateAfterCompaction(state, after ?? 0, emit);
}

function readSummary(state: State, text: string, emit: Emit): void {
  // Versions before 2.0 write the summary with no boundary.
  if (state.awaitsSummarySize === undefined) {
    emit({ kind: 'compaction', trigger: 'unknown', before: state.used });
    state.overhead = Math.min(state.overhead ?? 0, USUAL_OVERHEAD);
  }
  emit({ kind: 'summary', text });
  if (state.awaitsSummarySize !== false) estimateAfterCompaction(state, Math.ceil(text.length / 4), emit);
  state.awaitsSummarySize = undefined;
}

/** The agent's own figure leaves out the system prompt and the tools until the next reply. */
function estimateAfterCompaction(state: State, kept: number, emit: Emit): void {
  state.used = undefined;
  emit({ kind: 'usage', used: kept + (state.overhead ?? 0), window: state.window, estimated: true });
}

function readAttachment(state: State, attachment: JsonObject, emit: Emit): void {
  if (attachment.type === 'queued_command') return readQueued(state, attachment, emit);
  if (attachment.type !== 'hook_additional_context' && attachment.type !== 'hook_success') return;
  const text = stringOf(attachment.content) ?? stringsOf(attachment.content).join('\n');
  if (text) emit({ kind: 'injected', text });
}
