// The factors here and in ledger/language/worth.ts were fitted to model-labelled facts: see docs/benchmarks.md.
import { ownWordsOf } from '../ledger/language/offers';
import { pointsBack } from '../ledger/language/prompt';
import { product, WEIGHTY_HEADING } from '../ledger/language/worth';
import type { Fact, FactKind, Ledger, Request, Source } from '../ledger/ledger';
import { overlap, wordsIn, wordsOf } from '../ledger/words';
import { nameOf } from './file-tree';
import { lineOf } from './line';

export interface RankedFact extends Fact {
  /** About 1 for a sentence of passing interest, 5 and more for one that a successor needs. */
  weight: number;
}

const SETTING = { answer: 3.2, plan: 3.2, aside: 1.5 };
/** An obstacle stays when the work moves on, and a result is overtaken. */
const LASTING = new Set<FactKind>(['gotcha', 'dead-end', 'link']);
const HEDGED = /\b(?:would|could|might|maybe|probably|likely|if)\b|['’]d\b/i;
/** Praise and promises, which tell a successor nothing. */
const CHEER =
  /\b(?:production.ready|this gives (?:you|us)|ready (?:for|to)|should (?:now )?(?:pass|work|be)|successfully|completely|systematic|comprehensive|robust)/i;
/** Lines of a code block on one line, which are hard to read and soon out of date. */
const FOLDED_CODE = / ; /;
export const PASSING_STATE = /\b(?:still|so far|pending|waiting|in progress|remain(?:s|ing)?)\b/i;
const PASSING_RESULT = /\b(?:green|complete|pass(?:es|ed)?)\b/i;

/** The ledger's facts that were not taken back, in their order, each with its use to a successor. */
export function rankedFacts(ledger: Ledger): RankedFact[] {
  const age = ageIn(ledger);
  const sizes = new Map<number, number>();
  for (const { source, by } of ledger.facts) {
    if (by === 'agent') sizes.set(source.line, (sizes.get(source.line) ?? 0) + 1);
  }
  const messagesAfter = new Map([...sizes.keys()].reverse().map((line, count) => [line, count]));
  const asked = new Set(ledger.requests.flatMap((request) => [...wordsIn(request)]));
  const outcomes = new Set(ledger.requests.map(({ outcome }) => outcome?.text));
  const deleted = deletedNames(ledger);

  const weigh = (fact: Fact): number => {
    const { kind, worth, text, source, setting = 'answer' } = fact;
    const turns = age(source);
    if (fact.by === 'user') return (0.8 * worth ** 0.8) / Math.sqrt(1 + turns);
    const words = wordsIn(fact);
    const request = ledger.requests.at(-1 - turns);
    const later = messagesAfter.get(source.line) ?? 0;
    const precedesAnswer = setting === 'aside' && source.line < (request?.outcome?.source.line ?? 0);
    const fading = 0.95 + (setting === 'aside' ? 0.25 : 0) - (LASTING.has(kind) || setting === 'plan' ? 0.36 : 0);
    const mayHavePassed = setting === 'aside' ? later > 1 : turns > 1 && words.size < 10;
    // A long message must not crowd out the rest, though what a plan settles is not less for the plan's length.
    const settles = setting === 'plan' && WEIGHTY_HEADING.test(fact.lead ?? '');
    const share = (sizes.get(source.line) ?? 1) ** -(settles ? 0.18 : 0.36);
    const standing = SETTING[setting] * share * (1 + turns) ** -fading * (1 + later) ** -0.14;
    return (
      worth *
      standing *
      1.8 ** overlap(words, asked) *
      product(
        [outcomes.has(text), turns === 0 ? 2.5 : 1.3],
        [precedesAnswer && !LASTING.has(kind), 0.65],
        [request?.worked, 1.2],
        [request?.corrects, 1.75],
        [fact.disputed, 0.5],
        [deleted.some(({ name, line }) => line > source.line && text.includes(name)), 0.3],
        [HEDGED.test(text), 0.7],
        [CHEER.test(text), 0.5],
        [turns > 1 && FOLDED_CODE.test(text), 0.4],
        [kind === 'cause' && request?.text === ledger.goal?.text, 1.8],
        [turns > 2 && kind === 'next', 0.5],
        [turns > 2 && !request?.worked && /^(?:what|how|is|does)\b/i.test(request?.text ?? ''), 0.6],
        [words.size < 6, 0.75],
        [turns > 0 && words.size < 5 && !fact.lead && !/[`\d]/.test(text), 0.1],
        [mayHavePassed && (PASSING_STATE.test(text) || PASSING_RESULT.test(text)), 0.5],
      )
    );
  };
  return ledger.facts.filter((it) => !it.withdrawn).map((fact) => ({ ...fact, weight: weigh(fact) }));
}

/** The files that are gone and have no namesake left. What was said of one before its deletion is likely stale. */
function deletedNames(ledger: Ledger): { name: string; line: number }[] {
  const { files } = ledger;
  const left = new Set(files.filter(({ action }) => action !== 'deleted').map(({ text }) => nameOf(text)));
  return files
    .filter(({ action, text }) => action === 'deleted' && /\w\.\w+$/.test(text) && !left.has(nameOf(text)))
    .slice(-50)
    .map((file) => ({ name: nameOf(file.text), line: lineOf(file) }));
}

/**
 * A past request is worth keeping as far as it steered the work, and little where it was a question or banter.
 * `answered` has the words of the agent's messages.
 */
export function requestWeight({ text, status, worked }: Request, age: number, answered: ReadonlySet<string>): number {
  const own = ownWordsOf(text);
  const words = wordsOf(own);
  const factor = product(
    [/\b(?:only|not|never|no|without|always|just|should|want|let['’]?s|keep)\b|n['’]t\b/i.test(own), 1.8],
    [/\b(?:must|use|need to|has to|have to|make sure|instead)\b/i.test(own), 1.6],
    [/^(?:no|but|actually|wait|sorry)\b/i.test(own), 1.6],
    [/\b(?:because|since|so|risk|think|actually|but)\b/i.test(own), 1.3],
    [/[?？]\W*$/.test(own) && !/\b(?:can|could) (?:you|we)\b/i.test(own), 0.6],
    [/\b(?:check|explain|look|show|summari[sz]e|review|tell me)\b/i.test(own), 0.7],
    [words.size < 3, 0.1],
    [words.size < 8 && overlap(words, answered) < 0.35, words.size < 5 ? 0.15 : 0.4],
    [pointsBack(own), 0.85],
    [status === 'superseded', 0.8],
    [worked, 0.8],
  );
  return 3.9 * factor * (1 + age) ** -0.2;
}

/** How many requests have come since a source. */
export function ageIn({ requests }: Ledger): (source: Source) => number {
  const lines = requests.map(({ source }) => source.line);
  return (source) => lines.length - 1 - lines.findLastIndex((line) => line <= source.line);
}
