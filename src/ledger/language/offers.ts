import type { Message } from '../ledger';
import { clip } from '../text';
import { overlap, wordsOf } from '../words';
import { SMALL_TALK } from './claims';
import { pointsBack } from './prompt';
import { sentencesOf } from './sentences';

const WANT_ME_TO = /\b(?:want|would you like) me to\b/i;
const ASKS_LEAVE = new RegExp(`(?:${WANT_ME_TO.source}|\\b(?:shall|should) I\\b)(?!.* or )`, 'i');
const CHOOSES =
  /^(?:no|both|neither|either|option \w|(?:the )?(?:first|second|third|last|former|latter)|[\dA-D](?=[.,)]|$))\b/i;
const TAKES_A_SIDE = /^\W*(?:y|yes|yeah|yep|ok|okay|sure|go|do|please|let['’]?s|no|nope|not|don['’]?t|skip|\d)\b/i;
export const IF_WANTED = /^if you(?: want|['’]d like| would like)\b,? ?/i;
const OFFER = new RegExp(`${IF_WANTED.source}|^i can (?:also|now)|^say the word`, 'i');

/** The question or offer that a message ends on, with the options listed beside it. */
export function closingQuestion(message: string): { text: string; options: string[] } | undefined {
  if (!/[?？]|if you|i can |say the word/i.test(message)) return undefined;
  const sentences = sentencesOf(message).slice(-8);
  const at = sentences.findLastIndex(({ text }) => /[?？]$/.test(text) || OFFER.test(text));
  const question = sentences[at];
  const after = sentences.slice(at + 1);
  if (!question || after.filter(({ listed }) => !listed).length > 1 || SMALL_TALK.test(question.text)) return undefined;
  const chooses = /\b(?:which|options?|prefer)\b/i.test(question.text);
  const near = after.length === 0 && chooses ? sentences.slice(0, at) : after;
  return { text: question.text, options: near.filter(({ listed }) => listed).map(({ text }) => text) };
}

/** What a short reply follows: the message's closing question, with the option that it picks by its number. */
export function questionBefore(reply: string, message: string): string | undefined {
  const question = closingQuestion(message);
  if (!question) return undefined;
  const asked = clip(question.text.replace(IF_WANTED, ''), 160);
  const option = question.options[Number(/^\d(?=[.,)]|$)/.exec(reply.trim())?.[0]) - 1];
  return option && /^[ \t]*1[.)] /m.test(message) ? `${asked} ${reply.trim()[0]}: ${clip(option, 120)}` : asked;
}

/** The question that a message closed on, with its options, where these few words answer it. */
export function questionAnsweredBy(words: string, message: string): string | undefined {
  const question = words.length <= 40 && !/[?？]$/.test(words) ? closingQuestion(message) : undefined;
  if (!question) return undefined;
  const whole = [question.text, question.options.map((it) => clip(it, 80)).join('; ')].join(' ').trim();
  // Words in common with an offer do not say that it was taken: a different request on its subject has them too.
  const namesChoice = !OFFER.test(question.text) && overlap(wordsOf(words), wordsOf(whole)) >= 0.5;
  return CHOOSES.test(words) || namesChoice ? clip(whole, 320) : undefined;
}

/** True for a `question → answer` that accepts an offer of work. "Should I…?" and a choice of two settle a matter instead. */
export function takesOffer(text: string): boolean {
  const [question = '', answer] = text.split(' → ');
  const isOffer = (OFFER.test(question) || WANT_ME_TO.test(question)) && !question.includes(' or ');
  return isOffer && answer !== undefined && !/^(?:no|don['’]t)\b/i.test(answer);
}

/** The human's words, with those of the agent that they cannot be understood without. */
export function asReplyTo(words: string, about: string): string {
  return `${words} (in reply to: ${about})`;
}

/** The agent's words in a text that `asReplyTo` made. */
export function repliedToIn(text: string): string | undefined {
  return / \(in reply to: (.*)/.exec(text)?.[1]?.slice(0, -1);
}

/** The human's own part of a request or a rule, without what it is said to reply to or to refuse. */
export function ownWordsOf(text: string): string {
  return text.replace(/ \((?:in reply to|refusing): .*/s, '');
}

/** The newest offer to act from turn `since` on, unless the human then took a side or named its command. */
export function lastOfferIn(conversation: Message[], since: number): { text: string; line: number } | undefined {
  const at = conversation.findLastIndex(
    ({ role, turn, text }) => role === 'agent' && turn >= since && ASKS_LEAVE.test(closingQuestion(text)?.text ?? ''),
  );
  const [message, reply] = [conversation[at], conversation[at + 1]];
  if (!message || reply?.role !== 'human' || TAKES_A_SIDE.test(reply.text)) return undefined;
  const sentences = sentencesOf(message.text).map(({ text }) => text);
  const last = sentences.findLastIndex((text) => ASKS_LEAVE.test(text));
  const offer = sentences[last] ?? '';
  // "Want me to do that?" needs the proposal before it.
  const from = pointsBack(offer) || wordsOf(offer).size < 3 ? Math.max(0, last - 1) : last;
  const text = clip(sentences.slice(from, last + 1).join(' '), 360);
  const commands = [...text.matchAll(/`([^`]+ [^`]+)`/g)].map(([, words = '']) => words);
  const later = conversation.slice(at + 1).filter(({ role }) => role === 'human');
  return commands.some((it) => later.some((said) => said.text.includes(it))) ? undefined : { text, line: message.line };
}
