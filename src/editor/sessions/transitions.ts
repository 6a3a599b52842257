import type { Ledger } from '../../ledger/ledger';
import type { Level } from '../../sessions/status';

/** Fewer files read than this before the first edit is no research. */
const RESEARCH_READS = 5;
const LEVELS: Level[] = ['ok', 'warn', 'urgent'];

export type Milestone = 'commit' | 'plan' | 'editing';

export function hasRisen(before: Level, after: Level): boolean {
  return LEVELS.indexOf(after) > LEVELS.indexOf(before);
}

/** A whole turn can arrive in one read, so a session need not have been seen busy. */
export function hasTurnEnded(before: Ledger | undefined, { session }: Ledger): boolean {
  const { activity = 'idle', turns = 0 } = before?.session ?? {};
  return session.activity === 'idle' && (activity !== 'idle' || session.turns > turns);
}

export function hasCompacted(before: Ledger, after: Ledger): boolean {
  return lastCompactionOf(after) > lastCompactionOf(before);
}

export function lastCompactionOf({ compactions }: Ledger): number {
  return compactions.at(-1)?.line ?? 0;
}

export function milestoneBetween(before: Ledger, after: Ledger): Milestone | undefined {
  const commit = after.commits.at(-1);
  if (commit && !before.commits.some(({ hash }) => hash === commit.hash)) return 'commit';
  if (isFinished(after) && !isFinished(before)) return 'plan';
  const hasBegunEditing = before.files.length === 0 && after.files.length > 0;
  // A file leaves the reads once it is edited.
  const read = new Set([...before.reads, ...after.reads].map(({ text }) => text));
  const hasResearched = read.size >= RESEARCH_READS || after.plan?.approved === true;
  return hasBegunEditing && hasResearched ? 'editing' : undefined;
}

function isFinished({ todos }: Ledger): boolean {
  return todos.length > 0 && todos.every(({ status }) => status === 'done');
}
