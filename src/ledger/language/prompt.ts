import { pattern } from './patterns';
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
const POLITE_ORDER = /^(?:(?:also|and|oh),? )?(?:can|could|would|will) you (?:please )?/i;
const PASTED = pattern`^(?:[$#%❯➜⏺⎿│+@{}<\[]|at \S+[ :(]|\w{0,30}(?:error|warning|fatal|hint|exception|note)(?:\[\w+\])?:|\d{2,4}[-:/]\d\d|
  \S{1,200}:\d+[: ]|//|/\*)|[{};]$`;
const DESCRIBES_THE_WORK = /^(?:so |and |ok,? )?the .{1,40} (?:should|will)\b|^no,/i;
const TENTATIVE = /\b(?:i think|probably|that must be|(?:after|once) you(?:['’]ve)? \w+ed)\b|^can we\b/i;
const RULE_LIST = /\b(?:rules?|constraints?|conventions?|guidelines?|preferences?|restrictions?)$/i;
const ASSENT = pattern`^(?:(?:y|yes|yeah|yep|yup|ok(?:ay)?|sure|please|pls|go(?: ahead| on| for it)?|do (?:it|that|so|this|them|both)|
  continue|proceed|carry on|keep going|resume|try again|retry|sounds good|lgtm|let['’]?s|next|and|now|
  はい|お願いします|続けて|好的?|继续|ja|oui|sí|да)[\s,.!。]*)+$`;
const THANKS = pattern`^(?:(?:ok(?:ay)?|thanks?|thank you|thx|great|nice|cool|perfect|good|awesome|hi|hello|hey|
  ありがとう|谢谢|merci|danke|gracias)[\s,.!。]*)+$`;

/** The sentences that the human wrote, as far as they can be told from what was pasted in. */
export function statementsOf(message: string): Statement[] {
  // Text that was wrapped at a margin is joined again, so that no half sentence is quoted.
  const unwrapped = message.replace(/\n(?<=[^\n]{64}[\w,—] ?\n)[ \t]{0,8}(?=[a-z])/g, ' ');
  const sentences = sentencesOf(unwrapped, false).filter(({ text }) => text.length > 3 && !PASTED.test(text));
  // A long brief describes one piece of work, so its "must" and "should" say less about the work after it.
  const dilution = sentences.length > 25 ? 0.35 : 0;
  return sentences.map((sentence) => {
    const force = Math.round(Math.max(0, forceOf(sentence) - dilution) * 100) / 100;
    return {
      text: sentence.text,
      force,
      ...(FOR_ONE_TASK.test(sentence.text) ? { forOneTask: true } : {}),
      ...(LIFTS.test(sentence.text) && !sentence.text.endsWith('?') ? { lifts: true } : {}),
    };
  });
}

function forceOf({ text, lead, listed }: Sentence): number {
  const order = text.replace(POLITE_ORDER, '');
  if ((order === text && QUESTION.test(text)) || text.endsWith(':')) return 0;
  // Words inside quotation marks or code are someone else's.
  const own = order.replace(/`[^`]{0,200}`|"[^"]{12,300}"|“[^”]{12,300}”/g, 'X');
  const sum = (cues: [number, RegExp][]): number =>
    cues.reduce((total, [weight, cue]) => (cue.test(own) ? total + weight : total), 0);
  const force = sum(RULE_CUES) + (listed && RULE_LIST.test(lead ?? '') ? 1 : 0);
  if (force === 0) return 0;
  // Hints add up to a rule only in a terse sentence: a long one gathers them by chance.
  const plain =
    RULE_CUES.some(([weight, cue]) => weight === 1 && cue.test(own)) || (listed && RULE_LIST.test(lead ?? ''));
  const terse = own.length <= (plain ? 190 : 90) && (plain || !DESCRIBES_THE_WORK.test(own));
  return Math.min(force - sum(AGAINST), terse && !TENTATIVE.test(own) && !isFragment(text) ? Infinity : 0.9);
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
