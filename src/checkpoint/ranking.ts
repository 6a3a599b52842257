import type { Fact, FactKind, Ledger } from '../ledger/ledger';

export interface RankedFact extends Fact {
  /** About 1 for a sentence of passing interest, 5 and more for one that a successor needs. */
  weight: number;
}

const SETTING = { answer: 1, plan: 0.9, aside: 0.7 };

/** The share of its weight that a claim keeps however old it is: next steps are overtaken, obstacles stay. */
const LASTING: Record<FactKind, number> = {
  next: 0.1,
  result: 0.25,
  number: 0.25,
  remark: 0.25,
  decision: 0.33,
  cause: 0.33,
  gotcha: 0.45,
  'dead-end': 0.45,
  link: 0.7,
};

const PROGRESS =
  /\b(?:so far|still (?:running|in|pending)|pending|remaining|green|pass(?:es|ed)?|waiting|in progress)\b/i;

/** The ledger's facts, the most useful to a successor first. */
export function rankedFacts(ledger: Ledger): RankedFact[] {
  const age = ageIn(ledger);
  const outcomes = new Set(ledger.requests.map(({ outcome }) => outcome?.text));
  const taken = new Map<number, number>();
  const weigh = (fact: Fact): number => {
    const { kind, worth, text, source, setting = 'answer' } = fact;
    const turns = age(source);
    if (fact.by === 'user') return worth * (0.8 + 0.6 / (1 + turns / 4));
    // Each further sentence of one message counts for less, so that a long one does not crowd out the rest.
    const place = taken.get(source.line) ?? 0;
    taken.set(source.line, place + 1);
    // A report of progress made in passing is out of date once its turn has closed.
    const overtaken = setting === 'aside' && turns > 0 && PROGRESS.test(text);
    const standing = (SETTING[setting] * (overtaken ? 0.4 : outcomes.has(text) ? 1.3 : 1)) / (1 + 0.09 * place);
    return worth * standing * (LASTING[kind] + 1 / (1 + turns / 2));
  };
  return ledger.facts
    .toSorted((a, b) => b.worth - a.worth)
    .map((fact) => ({ ...fact, weight: weigh(fact) }))
    .sort((a, b) => b.weight - a.weight);
}

/** How many requests have come since a source. One of an earlier session counts as older than all of this one's. */
export function ageIn({ requests, session }: Ledger): (source: { session: string; line: number }) => number {
  const lines = requests.filter(({ source }) => source.session === session.id).map(({ source }) => source.line);
  return (source) =>
    source.session === session.id ? lines.filter((line) => line > source.line).length : lines.length + 1;
}
