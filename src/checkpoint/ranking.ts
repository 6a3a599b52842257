import type { Fact, Ledger } from '../ledger/ledger';

export interface RankedFact extends Fact {
  /** About 1 for a sentence of passing interest, 5 and more for one that a successor needs. */
  weight: number;
}

const SETTING = { answer: 1, plan: 0.9, aside: 0.7 };

/** The ledger's facts, the most useful to a successor first. */
export function rankedFacts(ledger: Ledger): RankedFact[] {
  const age = ageIn(ledger);
  return ledger.facts
    .map((fact) => {
      const turns = age(fact.source);
      if (fact.by === 'user') return { ...fact, weight: fact.worth * (0.8 + 0.6 / (1 + turns / 4)) };
      // What was next or broken long ago has been overtaken; what was learned has not.
      const floor = fact.kind === 'next' ? 0.1 : fact.kind === 'result' || fact.kind === 'number' ? 0.45 : 0.65;
      return { ...fact, weight: fact.worth * SETTING[fact.setting ?? 'answer'] * (floor + 1 / (1 + turns / 2)) };
    })
    .sort((a, b) => b.weight - a.weight);
}

/** How many requests have come since a source. One of an earlier session counts as older than all of this one's. */
export function ageIn({ requests, session }: Ledger): (source: { session: string; line: number }) => number {
  const lines = requests.filter(({ source }) => source.session === session.id).map(({ source }) => source.line);
  return (source) =>
    source.session === session.id ? lines.filter((line) => line > source.line).length : lines.length + 1;
}
