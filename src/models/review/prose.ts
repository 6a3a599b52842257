import { splitSentences } from '../../ledger/language/sentences';
import { oneLine } from '../../ledger/text';

/** A paragraph or a list item, with the heading, the "…:" line and the outer items that it stands under. */
export interface Prose {
  text: string;
  leads: string[];
}

interface Line {
  text: string;
  kind: 'heading' | 'item' | 'plain';
  indent: number;
  followsGap: boolean;
}

const NOT_OWN_WORDS = /`{3,}|~{3,}|<\/?pasted_content[^>\n]{0,80}>/;
const HEADING = /^#{1,6} |^\*\*[^*]{1,80}[^*.!?]\*\*:?$/;
const BULLET = /^(?:[-*+•]|\d{1,3}[.)]) /;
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
    if (line.kind !== 'plain' || LEAD_END.test(line.text)) open.push({ line, lead: leadOf(line) });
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
      return line.indent > lead.indent;
    case 'plain':
      if (line.kind === 'item' || line.indent > lead.indent) return true;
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
    const kind = HEADING.test(text) ? 'heading' : BULLET.test(text) ? 'item' : 'plain';
    const last = lines.at(-1);
    const goesOn = last && kind === 'plain' && !followsGap && last.kind !== 'heading' && !LINE_END.test(last.text);
    if (goesOn) last.text += ` ${text}`;
    else
      lines.push({
        text: text.replace(/^#{1,6} /, '').replace(BULLET, ''),
        kind,
        indent: raw.search(/\S/),
        followsGap,
      });
    followsGap = false;
  }
  return lines;
}
