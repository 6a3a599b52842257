import { pattern } from '../language/patterns';
import { splitSentences } from '../language/sentences';
import type { Fact } from '../ledger';
import { overlap, wordsIn, wordsOf } from '../words';

const TAKES_BACK = pattern`\b(?:I was (?:wrong|mistaken)|my (?:earlier|first|previous) [\w ]{1,30} was (?:wrong|mistaken)|I misread|scratch that|
  (?:is|was) a red herring|(?:is|was)(?: not|n['’]t) the (?:cause|culprit|problem))\b|\bcorrection:`;
/** A correction reaches back over this many of the agent's statements. */
const REACH = 60;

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
    const denied = sentence
      .replace(TAKES_BACK, '')
      .split(/[:;—]|[.,] | - /)
      .find((clause) => wordsOf(clause).size > 0);
    const subject = wordsOf(denied ?? '');
    const isDenied = (fact: Fact): boolean =>
      (fact.kind === 'cause' || subject.size > 1) && overlap(subject, wordsIn(fact)) > 0.6;
    return earlier.filter((it) => it.setting !== 'plan' && !TAKES_BACK.test(it.text) && isDenied(it));
  });
}
