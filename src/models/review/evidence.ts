import type { Ledger } from '../../ledger/ledger';
import { oneLine } from '../../ledger/text';

/** Something that the human or the agent said. Tool output is never evidence. */
export interface Passage {
  line: number;
  by: 'user' | 'agent';
  text: string;
}

const MOST_CHARACTERS = 48_000;
const SENTENCES = new Intl.Segmenter('en', { granularity: 'sentence' });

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
 * The whole sentences of that line which hold the quote, so that a quote cannot shed its "not" or its "if".
 * Code blocks, quoted lines and a sentence that was clipped are not the writer's own statement.
 */
export function statementAt(evidence: Passage[], line: number, quote: string): Passage | undefined {
  const wanted = oneLine(quote);
  if (wanted.length < 6) return undefined;
  for (const passage of evidence.filter((candidate) => candidate.line === line)) {
    for (const prose of proseLines(passage.text)) {
      const start = prose.indexOf(wanted);
      if (start < 0) continue;
      const sentences = SENTENCES.segment(prose);
      const [first, last] = [sentences.containing(start), sentences.containing(start + wanted.length - 1)];
      const text = first && last && prose.slice(first.index, last.index + last.segment.length).trim();
      if (text && text.length <= 600 && !text.endsWith('…')) return { ...passage, text };
    }
  }
  return undefined;
}

function proseLines(text: string): string[] {
  return text
    .split(/`{3,}|~{3,}|<\/?pasted_content[^>\n]{0,80}>/)
    .filter((_, at) => at % 2 === 0)
    .flatMap((part) => part.split('\n'))
    .map((line) => oneLine(line).replace(/^(?:[-*]|\d{1,2}[.)]) /, ''))
    .filter((line) => !line.startsWith('>'));
}
