import type { Fact, Ledger } from '../ledger/ledger';
import { overlap, wordsIn } from '../ledger/words';

/** The bytes that are kept for such remarks in any checkpoint. */
const ROOM = 640;
const LEAST_LIKELIHOOD = 1.2;
const EARLY_PROMPTS = 12;
const GENERAL = /\b(?:we|our|us|my|team|here|any\w*|every\w*|all|whatever|nothing|today)\b/i;
const REASONED = /, (?:so|which|since|as)\b|\bbecause\b/i;
const NARRATES =
  /\.\.\.|^(?:(?:and|but|so|ok|oh),? )*(?:i|we) (?:just )?(?:did|had|was|put|ran|made|got|see|mean|think|\w+ed)\b|^(?:it|this|that)\b/i;
const ONE_JOB =
  /^(?:(?:please|now|and|also|ok|so|alright|then|can you|can we|let['’]?s|i want to),? )*(?:pick up|continue|add|fix|implement|remove|update|create|find|search|look|check|explain|review|summari[sz]e|investigate|why|what|how|where|(?:are|do|did) (?:you|we))\b/i;
const PRAISE =
  /^[^.]{0,30}\b(?:thanks?|(?:excellent|great|good|nice) (?:work|job)|(?:everything|it) works)\b[^.]{0,24}$/i;

/**
 * The ids of the user's remarks that are not shown as rules, and are the likeliest to be conditions on the work all
 * the same. Many conditions have no telling word in any language. What marks them is that they are said early and
 * once, and that the work never takes their words up.
 */
export function possibleConstraints({ facts, requests }: Ledger): Set<string> {
  const remarks = facts.filter(
    ({ kind, text }) => kind === 'remark' && text.length <= 220 && /\S\s+\S|[^ -~]/.test(text) && !PRAISE.test(text),
  );
  const prompts = new Map([...new Set(remarks.map(({ source }) => source.line))].map((line, place) => [line, place]));
  const worked = new Set(
    facts
      .filter(({ by }) => by === 'agent')
      .slice(0, 300)
      .flatMap((it) => [...wordsIn(it)]),
  );
  const saidIn = new Map<string, number>();
  for (const word of remarks.flatMap((it) => [...wordsIn(it)])) saidIn.set(word, (saidIn.get(word) ?? 0) + 1);
  const unworked = new Set(requests.filter((it) => it.acknowledged).map(({ source }) => source.line));
  const carriedOut = new Set(
    requests.filter((it) => it.worked && it.status === 'done').map(({ source }) => source.line),
  );

  // A message of one sentence, whose words the report of the work takes up, was the job and no condition on it.
  const fulfilled = new Set(
    requests
      .filter((it) => it.worked && it.outcome && overlap(wordsIn(it), wordsIn(it.outcome)) >= 0.5)
      .map(({ text }) => text),
  );

  const likelihood = (remark: Fact): number => {
    const { text, worth, source } = remark;
    const words = wordsIn(remark);
    const isPlainRequest = worth === 1 && /^(?:can|could) you\b/i.test(text) && !GENERAL.test(text);
    const place = prompts.get(source.line) ?? 0;
    const repeated = [...words].filter((word) => (saidIn.get(word) ?? 0) > 2).length / (words.size || 1);
    return (
      (worth - 1) * 0.4 +
      (1 - overlap(words, worked)) -
      repeated * 0.5 +
      Math.max(0, 1 - place / EARLY_PROMPTS) * 0.7 +
      Number(unworked.has(source.line)) * 0.5 +
      (Number(GENERAL.test(text)) + Number(REASONED.test(text))) * 0.25 -
      Number(place >= EARLY_PROMPTS && carriedOut.has(source.line)) * 0.4 -
      (Number(NARRATES.test(text)) + Number(words.size < 2)) * 0.5 -
      Number(ONE_JOB.test(text) || isPlainRequest || fulfilled.has(text)) * 1.1 -
      Number(/[?？]$/.test(text) && !GENERAL.test(text)) * 0.3
    );
  };
  let used = 0;
  const likely = remarks
    .map((remark) => ({ remark, score: likelihood(remark) }))
    .filter(({ score }) => score >= LEAST_LIKELIHOOD)
    .sort((a, b) => b.score - a.score)
    .filter(({ remark }) => (used += Buffer.byteLength(remark.text) + 10) <= ROOM);
  return new Set(likely.map(({ remark }) => remark.id));
}
