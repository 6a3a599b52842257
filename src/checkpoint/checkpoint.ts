import type { Ledger } from '../ledger/ledger';
import { fitToBudget, type Limit } from './budget';
import { leaningTowards, narrowedTo } from './focus';
import { essentials } from './minimal';
import { placementAmong } from './placement';
import { render } from './render';
import { storyLines } from './story-lines';
import { statusLines } from './status-lines';
import { goalLines, ruleLines, taskLines } from './task-lines';
import { onOneTimeline } from './timeline';
import { workLines } from './work-lines';

export const MODES = ['focused', 'comprehensive', 'minimal'] as const;
export type Mode = (typeof MODES)[number];

/** A hook can inject 10,000 characters, with a line of its own. */
const LIMITS: Record<Mode, Limit> = {
  focused: { tokens: 800 },
  comprehensive: { tokens: 2400, bytes: 9500 },
  minimal: { tokens: 150 },
};

export interface Checkpoint {
  text: string;
  tokens: number;
  leftOut: number;
}

export function checkpointOf(
  given: Ledger,
  { mode, task, budget }: { mode: Mode; task?: string; budget?: number },
): Checkpoint {
  const ledger = onOneTimeline(given);
  const limit = budget === undefined ? LIMITS[mode] : { tokens: budget };
  const bytes = limit.bytes ?? limit.tokens * 4;
  const all = [
    ...goalLines(ledger, !!task),
    ...ruleLines(ledger),
    ...taskLines(ledger, task, bytes),
    ...storyLines(ledger, !!task),
    ...workLines(ledger, bytes, !!task),
    ...statusLines(ledger, !!task),
  ];
  const candidates =
    mode === 'minimal'
      ? essentials(all, ledger)
      : (mode === 'focused' ? narrowedTo : leaningTowards)(task, all, ledger);
  const placed = placementAmong(mode === 'minimal' ? [] : all);
  const { text, tokens, leftOut } = fitToBudget(candidates, limit, (kept, count) =>
    render(placed(kept), count, ledger, mode),
  );
  return { text, tokens, leftOut };
}
