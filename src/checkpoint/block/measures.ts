import { pattern } from '../../ledger/language/patterns';
import { overlap, wordsOf } from '../../ledger/words';

const UNITS = {
  time: /^(?:ms|s|seconds|minutes)$/i,
  size: /^[kmg]i?b$/i,
};
const FIGURE = /(?<![\w.,])\d[\d.,]{0,20} ?(%|(?:ms|s|seconds|minutes|[kmg]i?b|x|rows)\b)/gi;
/** The words in which two reports of one quantity may differ. */
const WORDING = new RegExp(
  pattern`\b(?:from|was|instead of) \d[\d.,]{0,20} ?[a-z%]{0,7}|
  \b(?:down|up|went|fell|dropped|rose|roughly|around|currently|took|takes?|needs?|lasts?|(?:runs?|ran|finish\w{0,2}|complete[sd]?) in)\b`,
  'gi',
);
/** The figure that a sentence says it replaces. */
const FORMER = /\b(?:from|was|instead of) (\d[\d.,]{0,20} ?(?:%|[a-z]{1,7}))/gi;
/** What brought a new figure about. Without "now" such a clause is as often a condition, as in "with a cold cache". */
const MEANS = /^(?:thanks to [^,]{1,60},|(?:with|after) [^,]{1,60},(?=.*\bnow\b))/i;
const CHANGE = /\b(?:now|after|down|dropped|fell|rose|went)\b/i;
const BASELINE = /\b(?:before|baseline|originally|previously|budget|limit|target)\b/i;
/** Worded anew with each run. One that names code may be of a part of the suite. */
const SUITE_TOTALS = /\d tests\b.{0,40}\d% (?:\w{1,12} )?coverage/i;

/** What a sentence's last figure is of: `whole` by all its other words, `opening` and `subject` by those before it. */
interface Measure {
  whole: string;
  opening: string;
  subject: Set<string>;
  figure: string;
}

/**
 * The places of the sentences whose figure a later one measured again: it has the same words, begins with them and
 * tells of a change, or has the same subject and names the figure as the one before. "Listing refunds takes 12 ms" says
 * nothing of listing invoices.
 */
export function overtakenIn(sentences: string[]): Set<number> {
  const overtaken = new Set<number>();
  const measuredLater = new Set<string>();
  const replaced = new Map<string, Set<string>[]>();
  for (const [place, text] of [...sentences.entries()].reverse()) {
    const measure = BASELINE.test(text) ? undefined : measureOf(text);
    if (!measure) continue;
    const { subject } = measure;
    const isAlike = (other: Set<string>): boolean => overlap(subject, other) === 1 || overlap(other, subject) === 1;
    if (measuredLater.has(measure.whole) || replaced.get(unspaced(measure.figure))?.some(isAlike)) overtaken.add(place);
    for (const [, former = ''] of text.matchAll(FORMER))
      replaced.set(unspaced(former), [...(replaced.get(unspaced(former)) ?? []), subject]);
    measuredLater.add(measure.whole);
    if (MEANS.test(text)) measuredLater.add(measureOf(text.replace(MEANS, ''))?.whole ?? '');
    if (CHANGE.test(text)) measuredLater.add(measure.opening);
  }
  return overtaken;
}

function unspaced(figure: string): string {
  return figure.replace(' ', '');
}

function measureOf(sentence: string): Measure | undefined {
  if (SUITE_TOTALS.test(sentence) && !sentence.includes('`'))
    return { whole: 'suite', opening: 'suite', figure: '', subject: new Set() };
  const text = sentence.replace(WORDING, '');
  const figure = [...text.matchAll(FIGURE)].at(-1);
  if (!figure) return undefined;
  const [written, unit = ''] = figure;
  const before = text.slice(0, figure.index);
  const dimension = Object.entries(UNITS).find(([, units]) => units.test(unit))?.[0] ?? unit.toLowerCase();
  const keyOf = (words: string): string =>
    [dimension, ...[...wordsOf(words)].sort(), ...(words.match(/\d+/g) ?? [])].join(' ');
  const whole = keyOf(`${before} ${text.slice(figure.index + written.length)}`);
  return whole === dimension ? undefined : { whole, opening: keyOf(before), figure: written, subject: wordsOf(before) };
}
