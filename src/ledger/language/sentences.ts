import { clip, oneLine } from '../text';
import { blocksOf, plain, rowText } from './outline';

export interface Sentence {
  text: string;
  /** The heading or the "…:" line that a list item or paragraph stands under. */
  lead?: string;
  listed: boolean;
}

export const LONGEST_QUOTE = 420;
const LONGEST_LEAD = 100;
const BOUNDARY = /`[^`]{0,200}`|(?:[.!?](?:["')”]|\*\*)?\s|[。！？])\s*/g;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|vs|etc|cf|approx|z\.B|Dr|Mr|Ms)|\.\.|^\d+)\.\)?\s+$/;

/** The prose of a Markdown message, a sentence at a time, without its code blocks and quotations. */
export function sentencesOf(message: string): Sentence[] {
  const sentences: Sentence[] = [];
  let heading: string | undefined;
  let leadIn: string | undefined;
  for (const block of blocksOf(message)) {
    if (block.kind === 'code') {
      leadIn = undefined;
      continue;
    }
    const listed = block.kind === 'item' || block.kind === 'row';
    const parts = block.kind === 'row' ? [rowText(block)] : splitSentences(plain(block.text));
    if (block.kind === 'heading') heading = asLead(parts.join(' '));
    if (!listed && block.depth === 0) leadIn = undefined;
    const lead = leadIn ?? heading;
    for (const part of parts) sentences.push({ text: clip(part, LONGEST_QUOTE), lead, listed });
    const last = parts.at(-1) ?? '';
    if (!(listed && block.depth > 0) && /[:：]$/.test(last)) leadIn = asLead(last) ?? leadIn;
  }
  return sentences;
}

export function splitSentences(paragraph: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const match of paragraph.matchAll(BOUNDARY)) {
    const end = match.index + match[0].length;
    if (match[0].startsWith('`') || ABBREVIATION.test(paragraph.slice(Math.max(start, end - 12), end))) continue;
    parts.push(paragraph.slice(start, end).trim());
    start = end;
  }
  parts.push(paragraph.slice(start).trim());
  return parts.filter(Boolean);
}

/** Words that are short enough to be repeated before what stands under them. */
export function asLead(text: string): string | undefined {
  return text.length <= LONGEST_LEAD ? text.replace(/[:：]$/, '') : undefined;
}

/** A message's prose in whole sentences; of a long one, how it begins and how it ends. */
export function gistOf(message: string): string {
  const sentences = sentencesOf(message).map(({ text }) => text);
  const whole = sentences.join(' ') || oneLine(message);
  if (whole.length <= 440 || sentences.length < 3) return clip(whole, 440);
  const opening = within(sentences, 220);
  const ending = within(sentences.slice(opening.length).reverse(), 220).reverse();
  return `${clip(opening.join(' '), 260)} … ${clip(ending.join(' '), 260)}`;
}

/** A text of at most about `length`, cut at the end of a sentence where it has one. */
export function abridged(text: string, length: number): string {
  if (text.length <= length) return text;
  const opening = within(splitSentences(text), length).join(' ');
  return opening.length > length ? clip(opening, length) : `${opening} …`;
}

/** As many of the first sentences as fit, and at least one. */
function within(sentences: string[], length: number): string[] {
  let used = 0;
  const over = sentences.findIndex((text) => (used += text.length + 1) > length);
  return over < 0 ? sentences : sentences.slice(0, Math.max(1, over));
}
