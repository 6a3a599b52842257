// What the agent said that the session has since left behind. A checkpoint leaves it out even where there is room.
import { IF_WANTED } from '../ledger/language/offers';
import { pattern } from '../ledger/language/patterns';
import { WEIGHTY_HEADING } from '../ledger/language/worth';
import type { Fact, Ledger, Request } from '../ledger/ledger';
import { overlap, wordsIn } from '../ledger/words';
import { lineOf } from './line';
import { PASSING_STATE, type RankedFact } from './ranking';
import { ON_THE_WAY, proposesNext } from './reports';

/** Headings under which each answer gives the state of its moment. */
const STATUS = pattern`^(?:(?:current|final|overall) )?(?:status|state|verification|verified|validation|test results)\b[^:.]{0,20}:`;
export const REASON =
  /, so\b|\b(?:because|since|so that|instead of|rather than|chose|decided|deliberately|intentionally)\b/i;
const AWAITS_USER = /^(?:if|once|when) you\b.{0,120}\bI(?:['’](?:ll|d)| will| can)\b/i;
const STILL_BINDS = /\b(?:assumptions?|defaults|verification)\b/i;
/** An objection is seldom to all of an answer, so this many of its statements stay. */
const DISPUTED_KEPT = 4;
const NEARBY = 6;

/** The statuses and proposals that a later one replaced, and all but the gist of an answer that the user objected to. */
export function replacedAmong(facts: RankedFact[]): Set<Fact> {
  const earlier = (kind: Fact[]): Fact[] => kind.filter(({ source }) => source.line !== kind.at(-1)?.source.line);
  const answers = facts.filter(({ setting }) => setting === 'answer');
  const counts = new Map<number, number>();
  const surplus = answers
    .filter(({ disputed }) => disputed)
    .sort((one, other) => other.weight - one.weight)
    .filter(({ source: { line } }) => {
      const place = counts.get(line) ?? 0;
      counts.set(line, place + 1);
      return place >= DISPUTED_KEPT;
    });
  return new Set([
    ...earlier(answers.filter(({ text }) => STATUS.test(text))),
    ...earlier(answers.filter(proposesNext)),
    ...surplus,
    ...retold(facts),
  ]);
}

/** An obstacle that holds up a turn is mentioned at every step of it. The weightiest telling is enough. */
function retold(facts: RankedFact[]): Fact[] {
  const obstacles = facts.filter(({ setting, kind }) => setting === 'aside' && kind === 'gotcha');
  return obstacles.filter((fact, index) =>
    obstacles
      .slice(Math.max(0, index - NEARBY), index + NEARBY)
      .some((it) => it.weight > fact.weight && overlap(wordsIn(fact), wordsIn(it)) >= 0.4),
  );
}

/** True for a remark on a failing check that has passed since. A cause or an obstacle is worth keeping all the same. */
export function toldOfFixedFailure({ kind, source }: Fact, { commands, failures }: Ledger): boolean {
  if (kind !== 'result' && kind !== 'number') return false;
  const before = commands.findLast((it) => lineOf(it) < source.line);
  const hadFailed = !!before?.check && before.error !== undefined;
  return hadFailed && !failures.some(({ status, check }) => status === 'open' && check);
}

/** An offer or a promise lapses when the user goes on to something else. */
export function waitedForUser({ text }: Fact): boolean {
  return IF_WANTED.test(text) || AWAITS_USER.test(text);
}

/** The agent's answer replaces what it announced on its way, and what it said of a passing state or of unfinished code. */
export function isSettledByAnswer({ kind, text, worth, announces }: Fact, { worked, status }: Request): boolean {
  // Without a reason, what reads as a decision in the middle of a turn is only its next step.
  if (kind === 'decision') return status === 'done' && !REASON.test(text);
  if (kind === 'dead-end' || kind === 'gotcha' || kind === 'cause' || kind === 'link') return false;
  if ((worked && status === 'done') || worth < 2 || announces) return true;
  return PASSING_STATE.test(text) || ON_THE_WAY.test(text);
}

/** Of a plan that is over, the reasons and limits still hold, while its steps would read as work to do. */
export function outlastsPlan({ kind, lead }: Fact): boolean {
  return !lead || kind === 'decision' || kind === 'gotcha' || WEIGHTY_HEADING.test(lead) || STILL_BINDS.test(lead);
}
