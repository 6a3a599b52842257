import type { Marks } from '../../ledger/view/marks';
import type { Level } from '../../sessions/status';
import type { Glimpse } from '../../workflows/glance';

type Glance = Glimpse['ledger'];

const LEVELS: Level[] = ['ok', 'warn', 'urgent'];

export type Milestone = 'commit' | 'plan' | 'editing';

export function hasRisen(before: Level, after: Level): boolean {
  return LEVELS.indexOf(after) > LEVELS.indexOf(before);
}

/** A whole turn can arrive in one read, so a session need not have been seen busy. */
export function hasTurnEnded(before: Glance | undefined, { session }: Glance): boolean {
  const { activity = 'idle', turns = 0 } = before?.session ?? {};
  return session.activity === 'idle' && (activity !== 'idle' || session.turns > turns);
}

export function hasCompacted(before: Glance, after: Glance): boolean {
  return lastCompactionOf(after) > lastCompactionOf(before);
}

export function lastCompactionOf({ compactions }: Glance): number {
  return compactions.at(-1)?.line ?? 0;
}

export function milestoneBetween(before: Marks, after: Marks): Milestone | undefined {
  if (after.lastCommit && after.lastCommit !== before.lastCommit) return 'commit';
  if (after.todosDone && !before.todosDone) return 'plan';
  const hasBegunEditing = before.edits === 0 && after.edits > 0;
  return hasBegunEditing && (before.hasResearched || after.hasResearched) ? 'editing' : undefined;
}
