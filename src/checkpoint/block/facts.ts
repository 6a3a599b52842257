import { takesOffer } from '../../ledger/language/offers';
import type { Fact, FactKind, Ledger } from '../../ledger/ledger';
import { fitToBudget } from '../budget';
import { possibleConstraints } from '../constraints';
import { runOf } from '../exchanges';
import { isLeftBehind } from '../in-hand';
import { inline } from '../markdown';
import { ageIn, rankedFacts, type RankedFact } from '../ranking';
import { looksAhead, reportsWork } from '../reports';
import { SECTION, type BlockLine } from './format';
import { overturnedIn } from './lift';
import { itemLine, OBJECTED, worthFor, WORTH } from './line';
import { overtakenIn } from './measures';

/** The tokens that a block spends on facts that outlast the work, and on those that only tell how it went. */
const ROOM = { lasting: 4000, passing: 2500 };
const BINDING_WEIGHT = 8;
const LEAST_WEIGHT = 1.2;
const LEAST_WEIGHT_IN_PASSING = 2.2;
const SHORTEST_PASSING = 45;
const COMMENTARY = /^(?:now |::|if you)|\bI(?:['’]m|['’]ll| will)\b/i;

/** The facts that a successor is best served by, in the order in which they were said. */
export function factLines(ledger: Ledger): BlockLine[] {
  const isInHand = inHandIn(ledger);
  const overturned = overturnedAmong(ledger.facts.filter(({ kind }) => kind === 'decision'));
  const ranked = rankedFacts(ledger);
  const overtaken = overtakenAmong(ranked.filter(({ kind }) => kind === 'number'));
  const isQuoted = quotedIn(ledger);
  const binding = possibleConstraints(ledger);
  const facts = ranked
    .filter(({ id }) => !overturned.has(id))
    // An earlier figure still tells how the work went, but is no longer one to go by.
    .map((fact): RankedFact => (overtaken.has(fact.id) ? { ...fact, kind: 'result', weight: fact.weight / 2 } : fact))
    .map((fact) => (binding.has(fact.id) ? { ...fact, weight: BINDING_WEIGHT } : underItsHeading(fact)));
  const lasting = facts.filter(isLasting);
  const isSuspected = (fact: Fact): boolean => fact.kind === 'cause' && isInHand(fact) && WORKING_GUESS.test(fact.text);
  const passing = facts.filter((it) => !isLasting(it) && (isWorthTelling(it) || isSuspected(it)) && !isQuoted(it));
  const chosen = new Map([...best(lasting, ROOM.lasting), ...best(passing, ROOM.passing)].map((it) => [it.id, it]));
  return ledger.facts.flatMap(({ id }) => {
    const fact = chosen.get(id);
    return fact ? factLine(ledger, fact, isInHand(fact)) : [];
  });
}

/** Gives the test of whether a fact is of the last turn, an open request, or the plan that such a request follows. */
function inHandIn(ledger: Ledger): (fact: Fact) => boolean {
  const { requests, plan } = ledger;
  const age = ageIn(ledger);
  const open = requests.find(({ status }) => status === 'open');
  const followed = open && plan && !isLeftBehind(plan, ledger) ? runOf(plan.source) : undefined;
  return ({ source }) => age(source) <= (open ? age(open.source) : 0) || runOf(source) === followed;
}

/** A plan's list of decisions says what they are in its heading alone. */
function underItsHeading(fact: RankedFact): RankedFact {
  return fact.setting === 'plan' && /\bdecisions?\b/i.test(fact.lead ?? '') ? { ...fact, kind: 'decision' } : fact;
}

function isWorthTelling(fact: RankedFact): boolean {
  const { by, weight, setting, text, kind } = fact;
  if (by === 'user' || isVouchedFor(fact)) return true;
  if (setting === 'aside') return weight >= LEAST_WEIGHT_IN_PASSING && !COMMENTARY.test(text);
  return weight >= LEAST_WEIGHT && (kind === 'next' || text.length >= SHORTEST_PASSING);
}

function best(facts: RankedFact[], tokens: number): RankedFact[] {
  const candidates = facts.map((fact) => ({ ...fact, tier: isVouchedFor(fact) ? 1 : 2, whole: isLasting(fact) }));
  return fitToBudget(candidates, { tokens }, (kept) => kept.map(({ text }) => text).join('\n')).kept;
}

function factLine(ledger: Ledger, fact: RankedFact, isInHand: boolean): BlockLine {
  const { by, setting } = fact;
  const section = sectionOf(fact, isInHand);
  const label = labelOf(fact, section);
  const speaker = by === 'user' ? 'User said' : setting === 'plan' ? 'The approved plan said' : 'Agent said';
  const weight = fact.weight * (isLasting(fact) || by === 'user' ? 1.3 : 1);
  const worth = fact.source.origin === 'edit' ? WORTH.byHand : worthFor(weight);
  return itemLine(ledger, fact, { section, text: `${speaker}${label}: ${inline(fact.text)}`, worth });
}

function labelOf(fact: Fact, section: string): string {
  if (fact.disputed) return OBJECTED;
  if (section === SECTION.gotchas && fact.kind !== 'gotcha') return ` (${fact.kind.replace('-', ' ')})`;
  const isProposal = fact.setting === 'answer' && looksAhead(fact) && !reportsWork(fact);
  return section === SECTION.accomplished && isProposal ? ' (looking ahead)' : '';
}

/** What was next some turns ago is history, and must not read as an order. */
function sectionOf(fact: Fact, isInHand: boolean): string {
  const lasting = LASTING[fact.kind];
  if (lasting && isLasting(fact)) return lasting.section;
  if (fact.kind === 'next' && (isVouchedFor(fact) || (isInHand && fact.setting === 'answer'))) return SECTION.next;
  return isInHand && !isVouchedFor(fact) ? SECTION.current : SECTION.accomplished;
}

/** The ledger gives a kind on a weak cue, which is enough to rank by. What is lifted stays for good, so it needs more. */
const LASTING: Partial<Record<FactKind, { section: string; cue: RegExp }>> = {
  decision: {
    section: SECTION.decisions,
    cue: /\b(?:decided|decisions?\b[^:]{0,20}:|the fix:|chose\b|(?<=(?:ve|\b(?:has|is|was|were|been)) )chosen\b|(?:go|going|went) with|deliberately|intentionally|on purpose|by design|(?:I|we|use|using|switch(?:ed|ing)?|replaced?|keep(?:ing)?|kept) (?:(?!\. ).){1,160}(?:instead of|rather than|because))|方針|決定/i,
  },
  cause: {
    section: SECTION.gotchas,
    cue: /\b(?:root cause(?: is| was|:)|caused by|because|turn(?:s|ed) out|(?:bug|issue|problem|cause|culprit|reason)(?: is| was|:))|原因/i,
  },
  'dead-end': {
    section: SECTION.gotchas,
    cue: /(?:n['’]t| not) (?:work|help|survive|viable|feasible)|\b(?:ruled out|dead end|reverted|abandoned|gave up|no effect|red herring)/i,
  },
  gotcha: {
    section: SECTION.gotchas,
    cue: /\b(?:caveat|gotcha|limitation|beware|workaround|note that|only works|because|not (?:writable|supported|available|allowed|installed))|制限|注意/i,
  },
  number: { section: SECTION.numbers, cue: /\d ?(?:%|(?:ms|[kmg]i?b|x|seconds|minutes|rows)\b)/i },
};
const THINKING_ALOUD =
  /\b(?:let me|let['’]s|maybe|might|probably|likely|i (?:think|bet|guess)|could be|suspect|suspicion|wait,|need to confirm|I['’]m (?:watching|waiting|checking))|^if\b/i;
/** In the middle of a turn, these words give the guess of the moment, which the next command often overturns. */
const WORKING_GUESS = /^(?!.*\b(?:because|root cause|caused by)\b).*\b(?:issue|problem)(?: is|:)/i;
const CHOICE =
  /\b(?:decided|decision|chosen?|(?:go|going|went) with|switch(?:ed|ing)|(?:I|we) (?:changed|replaced|kept)|on purpose|by design|intentionally|deliberately)\b|方針|決定/i;
const REASON = /\b(?:because|since|so)\b/i;
/** "Instead of" is as common in what could be done, and in the report of an edit, as in a decision. */
const OPTION = /\b(?:options:|(?:I|we) (?:can|could)\b|should now\b)/i;
const EDIT_REPORT = /\b(?:fixed|updated|modified|refactored|applied)\b/i;
const SHORTEST_LASTING = 24;
/** A longer lead is a sentence of its own, whose cue says nothing of each item under it. */
const LONGEST_HEADING = 40;

function isLasting(fact: Fact): boolean {
  const { kind, text, lead = '', setting, disputed, source } = fact;
  const cue = LASTING[kind]?.cue;
  // A yes to an offer of work is a request, and settles nothing for good.
  if (!cue || disputed || (!source.origin && takesOffer(text))) return false;
  if (isVouchedFor(fact)) return true;
  if (THINKING_ALOUD.test(text) || (kind === 'cause' && setting === 'aside' && WORKING_GUESS.test(text))) return false;
  if (kind === 'decision' && isNarration(fact)) return false;
  return text.length >= SHORTEST_LASTING && cue.test(lead.length > LONGEST_HEADING ? text.slice(lead.length) : text);
}

/** Without a word of choosing, what the agent says on its way needs a reason to be more than its next step. */
function isNarration({ text, setting }: Fact): boolean {
  if (setting === 'plan' || CHOICE.test(text)) return false;
  return OPTION.test(text) || ((setting === 'aside' || EDIT_REPORT.test(text)) && !REASON.test(text));
}

/** Its kind was given by the user or by a review, not guessed from its words. */
function isVouchedFor({ setting, kind, source }: Fact): boolean {
  return source.origin === 'edit' || (setting === undefined && kind !== 'remark');
}

/** Gives the test of whether a block shows a fact's words anyway, within a request or an answer. */
function quotedIn({ goal, requests, lastSaid }: Ledger): (fact: Fact) => boolean {
  const shown = [goal, lastSaid, ...requests.flatMap((it) => [it, it.outcome])];
  return ({ text, lead, source, kind }) =>
    kind !== 'next' &&
    shown.some((it) => it?.source.line === source.line && it.text.includes(text.slice(lead ? lead.length + 2 : 0, -1)));
}

function overtakenAmong(numbers: Fact[]): Set<string> {
  const measured = numbers.filter((fact) => isLasting(fact) && fact.by === 'agent' && fact.setting !== 'plan');
  const overtaken = overtakenIn(measured.map(({ text }) => text));
  return new Set(measured.filter((_, place) => overtaken.has(place)).map(({ id }) => id));
}

function overturnedAmong(decisions: Fact[]): Set<string> {
  const lasting = decisions.filter(isLasting);
  const overturned = overturnedIn(lasting.map(({ text }) => text));
  return new Set(lasting.filter((_, place) => overturned.has(place)).map(({ id }) => id));
}
