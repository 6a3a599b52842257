import { splitSentences } from '../../ledger/language/sentences';
import type { Ledger } from '../../ledger/ledger';
import { oneLine } from '../../ledger/text';
import { proseOf } from './prose';

/** Something that the human or the agent said. Tool output is never evidence. */
export interface Passage {
  line: number;
  by: 'user' | 'agent';
  text: string;
}

const MOST_CHARACTERS = 48_000;

/** The session's messages and the quotes kept from older ones, within a limit that favours the human and the recent. */
export function evidenceOf({ session, conversation, requests, facts, goal }: Ledger): Passage[] {
  // The prompts of a subagent come from another agent.
  const human = session.parent ? 'agent' : 'user';
  const messages = conversation.map(({ line, role, text }): Passage => ({
    line,
    text,
    by: role === 'human' ? human : 'agent',
  }));
  const covered = new Set(messages.map(({ line }) => line));
  const asked = [...(goal ? [goal] : []), ...requests].map(({ source }) => ({ source, by: 'user' }));
  const older = [...asked, ...facts]
    .filter(({ source }) => source.session === session.id && !source.origin && !covered.has(source.line))
    .map(({ source, by }): Passage => ({ line: source.line, text: source.quote, by: by === 'user' ? human : 'agent' }));
  const distinct = new Map([...older, ...messages].map((passage) => [`${passage.line} ${passage.text}`, passage]));
  let room = MOST_CHARACTERS;
  return [...distinct.values()]
    .sort((a, b) => Number(b.by === 'user') - Number(a.by === 'user') || b.line - a.line)
    .filter(({ text }) => (room -= text.length) >= 0)
    .sort((a, b) => a.line - b.line);
}

/**
 * The whole sentences of that line which hold the quote, after what they stand under, so that a quote cannot shed its
 * "not" or its "if". Code blocks, quoted lines and a sentence that was clipped are not the writer's own statement.
 */
export function statementAt(evidence: Passage[], line: number, quote: string): Passage | undefined {
  const wanted = oneLine(quote);
  if (wanted.length < 6) return undefined;
  for (const passage of evidence.filter((candidate) => candidate.line === line)) {
    for (const { text: prose, leads } of proseOf(passage.text)) {
      const sentences = sentencesHolding(prose, wanted);
      const text = sentences && [...leads, sentences].join(': ');
      if (text && text.length <= 600 && !text.includes('…')) return { ...passage, text };
    }
  }
  return undefined;
}

function sentencesHolding(prose: string, quote: string): string | undefined {
  const at = prose.indexOf(quote);
  if (at < 0) return undefined;
  let [start, end] = [0, 0];
  for (const sentence of splitSentences(prose)) {
    const offset = prose.indexOf(sentence, end);
    if (offset >= at + quote.length) break;
    if (offset <= at) start = offset;
    end = offset + sentence.length;
  }
  return prose.slice(start, end);
}
