import type { FactKind } from '../ledger';
import type { Passage } from './passages';

/** What is known of a passage once it has been taken as a claim. */
export interface Reading extends Passage {
  place: 'opening' | 'middle' | 'closing';
  /** The kind that its own words name, and the one that its lead names. */
  cue?: FactKind;
  leadCue?: FactKind;
  /** It tells what the agent is about to do. */
  narrated: boolean;
  leans: boolean;
}

const KIND: Record<FactKind, number> = {
  'dead-end': 2.2,
  gotcha: 1.9,
  link: 1.9,
  next: 1.85,
  number: 1.6,
  cause: 1.55,
  decision: 1.4,
  result: 1.1,
  remark: 1,
};
const PLACE = { opening: 2, middle: 1.05, closing: 1.45 };
const FORM = { list: 1.8, prose: 1.2, code: 1, item: 0.9, table: 0.45 };
const SPECIFIC = /`[^`]{1,200}`|\b[a-z]{1,30}[A-Z_]\w|#\d|\b[A-Z]{2,10}-\d|\w[/.]\w{2}|\b\d{2}/g;
export const WEIGHTY_HEADING =
  /\b(?:decisions?|constraints?|requirements?|non-goals?|out of scope|caveats?|limitations?|root cause)\b/i;
const LIMITS = /\b(?:only|not|never|no|without|always)\b|n['’]t\b/i;

/** How much a claim's own words promise a successor, whatever their age: about 1 for a passing remark. */
export function worthOf({ text, lead, form, stressed, place, cue, leadCue, narrated, leans }: Reading): number {
  const specifics = Math.min(3, text.match(SPECIFIC)?.length ?? 0);
  const kind = KIND[cue ?? leadCue ?? 'result'];
  const wording = product(
    [stressed, 2.1],
    [WEIGHTY_HEADING.test(lead ?? text.slice(0, text.indexOf(': ') + 1).slice(0, 40)), 2],
    [LIMITS.test(text), 1.15],
    [/\byour?\b/i.test(text), 0.7],
    [narrated, 0.67],
    [leans, 0.65],
    [specifics === 0 && !lead && /^[ -~]{0,45}$/.test(text), 0.5],
  );
  return Math.round(kind * PLACE[place] * FORM[form] * 1.29 ** specifics * wording * 10) / 10;
}

/** The product of the factors whose condition holds. */
export function product(...factors: [holds: boolean | undefined, factor: number][]): number {
  return factors.reduce((all, [holds, factor]) => (holds ? all * factor : all), 1);
}
