import { looksPrinted, withoutLogs } from './pasted';
import { compiledOnce, pattern } from './patterns';
import { AGAINST, FOR_ONE_TASK, LIFTS, RULE_CUES } from './rule-cues';
import { sentencesOf, type Sentence } from './sentences';

/** A sentence of the human's. `force` says how much it reads as a standing rule; from 1 it is taken as one. */
export interface Statement {
  text: string;
  force: number;
  forOneTask?: true;
  /** It may take an earlier rule back. */
  lifts?: true;
}

const QUESTION = pattern`[?？]\W{0,3}$|^(?:why|what|how|where|which|who|is|are|does|did|do (?:we|you|i)|should (?:we|i|it))\b`;
const POLITE_ORDER =
  /^(?:(?:also|and|oh),? )?(?:(?:can|could|would|will) you (?:please |mind )?|is it ok(?:ay)? if we )/i;
const DESCRIBES_THE_WORK = /^(?:so |and |ok,? )?the .{1,40} (?:should|will)\b|^no,/i;
/** A remark on the result at hand, or on the one answer that is wanted now. */
const FEEDBACK =
  /^(?:no,? (?:the|it|that|this)|should be)\b|^(?:answer|reply|explain)\b.{0,20} in (?:one|a single) (?:sentence|word|line)/i;
const TENTATIVE =
  /\b(?:i think|probably|must be (?:\w+ing|the|a|why)\b|(?:after|once) you(?:['’]ve)? \w+ed)\b|^can we\b/i;
/** "Never edit them." says something only together with the sentence before it. */
const LACKS_SUBJECT = /^(?:same|they|these|those|it|that)\b|^[^,:;?]{0,30}\b(?:it|them|those)\b[^,:;?]{0,24}$/i;
const RULE_LIST = /\b(?:rules?|constraints?|conventions?|guidelines?|preferences?|restrictions?)$/i;
const ASSENT = pattern`^(?:(?:y|yes|yeah|yep|yup|ok(?:ay)?|sure|please|pls|go(?: ahead| on| for it)?|do (?:it|that|so|this|them|both)|
  continue|proceed|carry on|keep going|resume|try again|retry|sounds good|lgtm|let['’]?s|next|and|now|
  はい|お願いします|続けて|好的?|继续|ja|oui|sí|да)[\s,.!。]*)+$`;
const THANKS = pattern`^(?:(?:ok(?:ay)?|thanks?|thank you|thx|great|nice|cool|perfect|good|awesome|hi|hello|hey|
  ありがとう|谢谢|merci|danke|gracias)[\s,.!。]*)+$`;

const ruleCues = compiledOnce(RULE_CUES);

/** The sentences that the human wrote, as far as they can be told from what was pasted in. */
export function statementsOf(message: string): Statement[] {
  // Text that was wrapped at a margin is joined again, so that no half sentence is quoted.
  const unwrapped = withoutLogs(message).replace(/\n(?<=[^\n]{64}[\w,—] ?\n)[ \t]{0,8}(?=[a-z])/g, ' ');
  const sentences = withWordsJoined(sentencesOf(unwrapped)).filter(
    ({ text }) => text.length > 3 && !looksPrinted(text),
  );
  // A long brief describes one piece of work, so its "must" and "should" say less about the work after it.
  const dilution = sentences.length > 25 ? 0.35 : 0;
  const statements: Statement[] = [];
  for (const sentence of sentences) {
    const force = Math.round(Math.max(0, forceOf(sentence) - dilution) * 100) / 100;
    const previous = statements.at(-1);
    const needsSubject = !sentence.listed && LACKS_SUBJECT.test(sentence.text);
    const joins = needsSubject && previous && previous.force < 1 && previous.text.length < (force < 1 ? 120 : 200);
    const text = joins ? `${statements.pop()?.text} ${sentence.text}` : sentence.text;
    statements.push({
      text,
      force: joins ? Math.max(force, previous.force) : force,
      ...(joins && previous.lifts && { lifts: true }),
      ...(FOR_ONE_TASK.test(sentence.text) && { forOneTask: true }),
      ...(LIFTS.test(sentence.text) && !text.endsWith('?') && { lifts: true }),
    });
  }
  return statements;
}

/** "Tabs. Everywhere." is one statement. */
function withWordsJoined(sentences: Sentence[]): Sentence[] {
  const joined: Sentence[] = [];
  for (const sentence of sentences) {
    const previous = joined.at(-1);
    const isWord = /^[A-Za-z]{2,12}[.!]$/.test(sentence.text) && !sentence.listed && !shortReplyKind(sentence.text);
    if (previous && isWord && !previous.listed && previous.text.length < 100) previous.text += ` ${sentence.text}`;
    else joined.push(sentence);
  }
  return joined;
}

function forceOf({ text, lead, listed }: Sentence): number {
  const order = text.replace(POLITE_ORDER, '');
  if (text.length > 300 || (order === text && QUESTION.test(text)) || text.endsWith(':')) return 0;
  // Words inside quotation marks or code are someone else's.
  const own = order.replace(/`[^`]{0,200}`|"[^"]{12,300}"|“[^”]{12,300}”/g, 'x').toLowerCase();
  const weightsOf = (cues: [number, RegExp][]): number[] =>
    cues.filter(([, cue]) => cue.test(own)).map(([weight]) => weight);
  const weights = [...weightsOf(ruleCues()), ...(listed && RULE_LIST.test(lead ?? '') ? [1] : [])];
  if (weights.length === 0) return 0;
  const sum = (all: number[]): number => all.reduce((total, weight) => total + weight, 0);
  // Hints add up to a rule only in a terse sentence: a long one gathers them by chance.
  const plain = weights.includes(1);
  const terse = own.length <= (plain ? 190 : 90) && (plain || !DESCRIBES_THE_WORK.test(own));
  return Math.min(
    sum(weights) - sum(weightsOf(AGAINST)),
    terse && !TENTATIVE.test(own) && !FEEDBACK.test(own) && !isFragment(text) ? Infinity : 0.9,
  );
}

function isFragment(text: string): boolean {
  return /^[^(]{6,}\)/.test(text) && !/[:;]-?\)/.test(text);
}

/** `assent` tells the agent to go on with what it offered or was doing; `thanks` asks for nothing. */
export function shortReplyKind(message: string): 'assent' | 'thanks' | undefined {
  if (message.length > 48) return undefined;
  const text = message.trim();
  return ASSENT.test(text) ? 'assent' : THANKS.test(text) ? 'thanks' : undefined;
}

/** True for words that take up what was said before: they open with an answer or a conjunction, or end a clause on a pronoun. */
export function pointsBack(text: string): boolean {
  return /^(?:no|yes|yeah|ok(?:ay)?|so|but|then|and|or)\b|\b(?:this|that|it|them)(?: again)?(?:[,.!?]|$)/i.test(text);
}
