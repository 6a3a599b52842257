import { pattern } from '../language/patterns';
import { splitSentences } from '../language/sentences';
import type { Fact } from '../ledger';
import { overlap, wordsIn, wordsOf } from '../words';

/** It says only that something is not to blame, so whatever else was said of that thing holds. */
const CLEARS = pattern`\b(?:(?:is|was) a red herring|(?:is|was)(?: not|n['’]t) the (?:cause|culprit|problem))\b`;
const TAKES_BACK = pattern`\b(?:I was (?:wrong|mistaken)|my (?:earlier|first|previous) [\w ]{1,30} was (?:wrong|mistaken)|I misread|scratch that)\b|
  \bcorrection:|${CLEARS.source}`;
const SUPPOSES = /\b(?:if|whether|unless|maybe|perhaps|in case|sure|confirm|verify|check)\b/i;
const RULED_OUT = /\b(?:not|rather than|instead of) [^,;.]*/gi;
/** A correction reaches back over this many of the agent's statements. */
const REACH = 60;
const MOST = 0.6;

/**
 * The agent's statements that it took back itself: those whose words a later correction repeats. One that names nothing,
 * such as "wait, that's wrong", is as often about an edit, and takes nothing back.
 */
export function withdrawnAmong(claims: Fact[]): Fact[] {
  return claims.flatMap(({ text, source }, index) => {
    if (!TAKES_BACK.test(text)) return [];
    const earlier = claims.slice(Math.max(0, index - REACH), index).filter((it) => it.source.line < source.line);
    // What follows the first clause is what is so instead, and an earlier statement of that still holds.
    const sentence = splitSentences(text).find((it) => TAKES_BACK.test(it)) ?? '';
    if (SUPPOSES.test(sentence.slice(0, sentence.search(TAKES_BACK)))) return [];
    const denied = sentence
      .replace(TAKES_BACK, '')
      .split(/[:;—]|[.,] | - /)
      .find((clause) => wordsOf(clause).size > 0);
    const subject = wordsOf(denied ?? '');
    // To name a thing takes back the blame put on it. Any other statement has to be repeated for the most part.
    const isDenied = (fact: Fact): boolean =>
      fact.kind === 'cause'
        ? overlap(subject, wordsOf(fact.text.replace(RULED_OUT, ''))) > MOST
        : !CLEARS.test(sentence) && Math.min(overlap(subject, wordsIn(fact)), overlap(wordsIn(fact), subject)) > MOST;
    return earlier.filter((it) => it.setting !== 'plan' && !TAKES_BACK.test(it.text) && isDenied(it));
  });
}
