import { proseLineOf, type ProseLine } from '../../ledger/language/outline';
import { splitSentences } from '../../ledger/language/sentences';
import { oneLine } from '../../ledger/text';

/** A paragraph or a list item, with the heading, the "…:" line and the outer items that it stands under. */
export interface Prose {
  text: string;
  leads: string[];
}

type Line = ProseLine & { followsGap: boolean };

const NOT_OWN_WORDS = /`{3,}|~{3,}|<\/?pasted_content[^>\n]{0,80}>/;
const LEAD_END = /[:：]\**$/;
const LINE_END = /[.!?。！？:：]["')”*]*$/;

/** The writer's own prose: no code blocks, pasted text or quoted lines. "…" marks a gap inside a line. */
export function proseOf(message: string): Prose[] {
  const prose: Prose[] = [];
  let open: { line: Line; lead: string }[] = [];
  let previous: Line | undefined;
  for (const line of linesOf(message)) {
    open = open.filter((outer) => governs(outer.line, line, previous));
    prose.push({ text: line.text, leads: open.map(({ lead }) => lead) });
    if (line.kind !== 'paragraph' || LEAD_END.test(line.text)) open.push({ line, lead: leadOf(line) });
    previous = line;
  }
  return prose;
}

function governs(lead: Line, line: Line, previous: Line | undefined): boolean {
  if (line.kind === 'heading') return false;
  switch (lead.kind) {
    case 'heading':
      return true;
    case 'item':
      return line.depth > lead.depth;
    case 'paragraph':
      if (line.kind === 'item' || line.depth > lead.depth) return true;
      return !LEAD_END.test(line.text) && (!line.followsGap || previous === lead);
  }
}

function leadOf({ text }: Line): string {
  return (splitSentences(text).at(-1) ?? '').replaceAll('**', '').replace(/[:：]$/, '');
}

/** A line that stops in the middle of a sentence is joined with the next. */
function linesOf(message: string): Line[] {
  const own = message
    .split(NOT_OWN_WORDS)
    .map((part, at) => (at % 2 === 0 ? part : part.includes('\n') ? '\n>\n' : '…'));
  const lines: Line[] = [];
  let followsGap = true;
  for (const raw of own.join('').split('\n')) {
    const text = oneLine(raw);
    if (text === '' || text.startsWith('>')) {
      followsGap = true;
      continue;
    }
    const line = { ...proseLineOf(text, raw.search(/\S/)), followsGap };
    const last = lines.at(-1);
    const isWrapped = line.kind === 'paragraph' && !followsGap && last?.kind !== 'heading';
    if (last && isWrapped && !LINE_END.test(last.text)) last.text += ` ${text}`;
    else lines.push(line);
    followsGap = false;
  }
  return lines;
}
