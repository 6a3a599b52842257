import { itemId } from '../../ledger/text';
import type { Emit, JsonObject } from '../agent';
import { objectOf, stringOf, textOf } from '../json';
import { readNotification } from './background';
import { isScheduled } from './schedules';
import { remember, setActivity, setUsage, type State } from './state';
import { humanWords, inside } from './wrappers';

/** How many prompts back a rewind is noticed. */
const REWIND_LIMIT = 300;
const PLAN_PREFIX = 'Implement the following plan:';

/** Commands that Claude Code answers itself. Their arguments are settings, not words for the agent. */
const BUILT_IN = new Set(
  `add-dir agents autocompact bashes btw bug clear color compact config context copy cost doctor effort exit export fast
  feedback fork help hooks ide login logout mcp memory model output-style permissions plugin quit rename resume rewind
  sandbox settings skills stats status tasks terminal-setup theme todos usage vim`.split(/\s+/),
);

/** Reads the text blocks of a user row, most of which the human did not write. */
export function readPrompt(state: State, texts: string[], row: JsonObject, line: number, emit: Emit): void {
  const start = texts[0]?.trimStart() ?? '';
  if (start.startsWith('<task-notification>')) return readNotification(state, start, emit);
  if (row.isMeta === true) return;
  if (start.startsWith('<bash-')) return readTypedCommand(state, start, row, emit);
  if (start.startsWith('[Request interrupted')) {
    if (state.hasJustReplied && state.mayBeCut) emit({ kind: 'interruption' });
    setActivity(state, 'idle', emit);
  }
  if (start.startsWith('<ide_') || row.entrypoint === 'claude-vscode') state.isInPanel = true;
  if (!isFromHuman(row) || row.rowSource === 'harness') return;

  const command = slashCommandOf(start);
  if (!command && row.rowSource === 'local') return;
  const text = command?.text ?? texts.map(humanWords).filter(Boolean).join('\n\n');
  if (row.origin === undefined && isScheduled(state, text)) return;
  if (!text || !followFork(state, row, line, emit)) return;

  if (state.hasJustReplied) setActivity(state, 'idle', emit);
  state.hasJustReplied = false;
  state.calls = [];
  state.sidechainCalls = [];
  state.delivered = [];
  if (text.startsWith(PLAN_PREFIX)) readPastedPlan(text, emit);
  else emit({ kind: 'human', text, via: 'prompt' });
  if (command) emit({ kind: 'skill', name: command.name });
  setActivity(state, 'busy', emit);
}

function isFromHuman(row: JsonObject): boolean {
  return (objectOf(row.origin).kind ?? 'human') === 'human';
}

function slashCommandOf(text: string): { name: string; text: string } | undefined {
  if (!text.startsWith('<command-')) return undefined;
  const name = inside(text, 'command-name')?.replace(/^\//, '');
  const words = inside(text, 'command-args') ?? '';
  const reachesAgent = words !== '' || text.startsWith('<command-message>');
  return name && reachesAgent && !BUILT_IN.has(name) ? { name, text: `/${name} ${words}`.trim() } : undefined;
}

/** The agent wrote the plan, so only the order to carry it out and any feedback are the human's. */
function readPastedPlan(text: string, emit: Emit): void {
  const [plan = '', trailer = ''] = text.slice(PLAN_PREFIX.length).split('If you need specific details from before');
  const title = /^#+ +(?:Plan: *)?(.+)/m.exec(plan)?.[1] ?? plan.trim().split('\n', 1)[0];
  const feedback = trailer.split('User feedback on this plan:')[1] ?? '';
  emit({ kind: 'human', text: `${PLAN_PREFIX} ${title}\n\n${feedback.trim()}`.trim(), via: 'prompt' });
  emit({ kind: 'plan', text: plan.trim(), approved: true });
}

/**
 * A rewind leaves no marker: the new prompt has the parent of the one that it replaces. Returns false for a row that
 * is only a second copy of an earlier prompt.
 */
function followFork(state: State, row: JsonObject, line: number, emit: Emit): boolean {
  const uuid = stringOf(row.uuid);
  const parent = row.parentUuid === null ? null : stringOf(row.parentUuid);
  if (parent === undefined) return true;
  const replaced = state.forks.find(({ parents }) => parents[0] === parent || parents[1] === parent);
  if (replaced && uuid && replaced.uuid === uuid) return false;
  // A file whose rows name no parents at all has no branches.
  if (replaced && (parent !== null || (state.isLinked ?? true))) {
    emit({ kind: 'retraction', from: replaced.line });
    state.forks.length = state.forks.indexOf(replaced);
    state.tasks = state.tasks.filter((task) => task.line < replaced.line);
    state.activity = 'idle';
    state.lastReply = replaced.parents[1] ?? undefined;
    state.used = undefined;
    setUsage(state, replaced.used ?? 0, emit);
  }
  const parents = state.lastReply && state.lastReply !== parent ? [parent, state.lastReply] : [parent];
  remember(state.forks, { uuid, parents, line, used: state.used }, REWIND_LIMIT);
  state.lastReply = undefined;
  return true;
}

function readTypedCommand(state: State, text: string, row: JsonObject, emit: Emit): void {
  const command = text.startsWith('<bash-input>') ? inside(text, 'bash-input') : state.typedCommand;
  const outputs = [inside(text, 'bash-stdout'), inside(text, 'bash-stderr')];
  const hasRun = outputs.some((output) => output !== undefined);
  state.typedCommand = hasRun ? undefined : command;
  if (!command || !hasRun) return;
  const output = outputs.filter(Boolean).join('\n');
  emit({ kind: 'command', command, exitCode: null, output, cwd: stringOf(row.cwd), by: 'user' });
}

/** Some versions record a message that is delivered during a turn only as its removal from the queue. */
export function readQueueOperation(state: State, row: JsonObject, emit: Emit): void {
  if (row.operation === 'enqueue') {
    remember(state.queue, queuedWords(row.content), 50);
    // A task has ended when its notification is queued, though that may be delivered many turns later, or never.
    const text = textOf(row.content).trimStart();
    if (text.startsWith('<task-notification>')) readNotification(state, text, emit);
  } else if (row.operation === 'dequeue') state.queue.shift();
  else if (row.operation === 'popAll') state.queue = [];
  else if (row.operation === 'remove') {
    // Versions that name what they remove also write an attachment, which says who sent it.
    const index = row.content === undefined ? 0 : state.queue.indexOf(queuedWords(row.content));
    const [text] = index < 0 ? [] : state.queue.splice(index, 1);
    if (text && row.content === undefined) deliver(state, text, emit);
  }
}

export function readQueued(state: State, attachment: JsonObject, emit: Emit): void {
  const text = textOf(attachment.prompt).trimStart();
  if (text.startsWith('<task-notification>')) return readNotification(state, text, emit);
  const isPrompt = (attachment.commandMode ?? 'prompt') === 'prompt' && attachment.isMeta !== true;
  if (isPrompt && isFromHuman(attachment)) deliver(state, humanWords(text), emit);
}

function queuedWords(content: unknown): string {
  const text = textOf(content).trimStart();
  return /^(?:\/[\w:-]+(?:\s|$)|\{"task_id"|<task-notification>)/.test(text) ? '' : humanWords(text);
}

function deliver(state: State, text: string, emit: Emit): void {
  const digest = itemId('queued', text);
  if (!text || state.delivered.includes(digest) || isScheduled(state, text)) return;
  remember(state.delivered, digest, 20);
  emit({ kind: 'human', text, via: 'queued' });
}
