import { redact, redactedPart } from '../../secrets/redact';
import type { HappeningOf } from '../events';
import type { At, Journal } from '../journal';
import { clip, oneLine } from '../text';
import { lazily } from './lazily';

type Edit = HappeningOf<'file'>;

const COMPARED_LENGTH = 3000;
const COMMENT = /^(?:\/\/|\/\*|\*\/|(?:#|\*|--)(?: |$))/;

export function lastEditOf(edit: Edit, known: string[], { line, time }: At): Journal['lastEdit'] {
  return lazily({ line, time }, 'text', () => {
    const lines = newLinesOf(edit, known);
    const code = /\.(?:mdx?|markdown)$/i.test(edit.path) ? lines : lines.filter((it) => !COMMENT.test(it));
    return clip(redact((code.length > 0 ? code : lines).join(' ; '), known), 240);
  });
}

function newLinesOf({ added = '', replaced = '' }: Edit, known: string[]): string[] {
  const linesOf = (text: string): string[] =>
    redactedPart(text, COMPARED_LENGTH, 'head', known).split('\n').map(oneLine);
  const old = new Set(['', ...linesOf(replaced)]);
  if (Math.max(added.length, replaced.length) < COMPARED_LENGTH) return linesOf(added).filter((line) => !old.has(line));
  // The last line may be cut short, and an old one may lie past the cut.
  return linesOf(added)
    .slice(0, -1)
    .filter((line) => !old.has(line) && !replaced.includes(line));
}
