import { clip, oneLine } from '../text';

export interface Sentence {
  text: string;
  /** The heading or the "…:" line that a list item or paragraph stands under. */
  lead?: string;
  listed: boolean;
}

const LONGEST = 420;
const BULLET = /^(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;
const HEADING = /^(?:#{1,6}\s+(.+)|\*\*([^*]{2,80})\*\*:?)$/;
const BOUNDARY = /`[^`]{0,200}`|(?:[.!?]["')”]?\s|[。！？])\s*/g;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|vs|etc|cf|approx|z\.B|Dr|Mr|Ms)|\.\.|^\d+)\.\s+$/;
const LEANS_BACK =
  /^(?:This|That|These|Those|It|Its|They|So|But|And|Which|Otherwise|However|Instead|Then|Both|Because|Same)\b/;

/**
 * The prose of a Markdown message, without its code blocks and quotations. With `joined`, a sentence that leans on
 * the one before it ("This means…") stays with it, so that each can be quoted alone.
 */
export function sentencesOf(message: string, joined: boolean): Sentence[] {
  const sentences: Sentence[] = [];
  let block: string[] | undefined;
  let heading: string | undefined;
  let leadIn: string | undefined;
  let columns: string[] | undefined;
  for (const raw of message.split('\n')) {
    const line = raw.trim();
    if (/^(?:```|~~~)/.test(line)) {
      if (block && joined) attach(sentences, block, leadIn, heading);
      if (block) leadIn = undefined;
      if (!/^```.+```$/.test(line)) block = block ? undefined : [];
      continue;
    }
    if (line) block?.push(line);
    if (block || /^(?:>|::)/.test(line) || !/\p{L}/u.test(line)) continue;

    if (line.startsWith('|')) {
      const cells = line.split('|').map(plain).filter(Boolean);
      if (columns) sentences.push({ text: row(cells, columns), lead: leadIn ?? heading, listed: true });
      columns ??= cells;
      continue;
    }
    columns = undefined;

    const title = HEADING.exec(line);
    if (title) {
      heading = asLead(plain(title[1] ?? title[2] ?? '').replace(BULLET, ''));
      leadIn = undefined;
      if (heading && joined) continue;
    }
    const listed = BULLET.test(line);
    const parts = split(plain(line.replace(BULLET, '').replace(/^#+\s/, '')), joined);
    const nested = listed && raw.startsWith(' ');
    const item = sentences.at(-1);
    // An indented paragraph goes on with the list item above it.
    if (joined && !listed && raw.startsWith(' ') && item?.listed && item.text.length < 100) {
      item.text = clip(`${item.text} ${parts.shift()}`, LONGEST);
    }
    if (!listed && !raw.startsWith(' ')) leadIn = undefined;
    const lead = leadIn ?? heading;
    const last = parts.at(-1) ?? '';
    if (!nested && /[:：]$/.test(last) && asLead(last)) {
      leadIn = asLead(last);
      if (joined) parts.pop();
    }
    for (const part of parts) sentences.push({ text: clip(part, LONGEST), lead, listed });
  }
  return sentences;
}

/** A short code block, such as a command, finishes the sentence that introduces it. */
function attach(sentences: Sentence[], block: string[], leadIn: string | undefined, lead: string | undefined): void {
  const code =
    block.length <= (block[0] === '{' ? 14 : 4)
      ? oneLine(block.join(' ; ').replace(/([,{[(]) ;|; ([}\])])/g, '$1$2'))
      : '';
  if (!code || code.length > 300 || code.includes('`')) return;
  const last = sentences.at(-1);
  if (leadIn) sentences.push({ text: `${leadIn}: \`${code}\``, lead, listed: false });
  else if (last?.text.endsWith(':')) last.text += ` \`${code}\``;
}

function split(paragraph: string, joined: boolean): string[] {
  const parts: string[] = [];
  let start = 0;
  const add = (end: number): void => {
    const part = paragraph.slice(start, end).trim();
    const previous = parts.at(-1);
    start = end;
    if (joined && previous && previous.length + part.length < 320 && LEANS_BACK.test(part)) {
      parts[parts.length - 1] = `${previous} ${part}`;
    } else if (part) parts.push(part);
  };
  for (const match of paragraph.matchAll(BOUNDARY)) {
    const end = match.index + match[0].length;
    if (!match[0].startsWith('`') && !ABBREVIATION.test(paragraph.slice(Math.max(start, end - 12), end))) add(end);
  }
  add(paragraph.length);
  return parts;
}

/** Emphasis goes, and a link to a file becomes its label. */
function plain(text: string): string {
  const bare = text.includes('**') ? text.replace(/(`[^`]{0,200}`)|(?<![/*])\*\*(?![/*])/g, '$1') : text;
  if (!bare.includes('](')) return oneLine(bare);
  return oneLine(
    bare.replace(/\[([^[\]]{1,120})\]\(([^()\s]{1,300})\)/g, (_, label: string, target: string) =>
      target.startsWith('http') && target !== label && !/\d/.test(label) ? `${label} (${target})` : label,
    ),
  );
}

function asLead(text: string): string | undefined {
  return text.length <= 70 ? text.replace(/[:：]$/, '') : undefined;
}

function row([first = '', ...cells]: string[], columns: string[]): string {
  const named = columns.length > 2 && columns.length === cells.length + 1;
  const rest = cells.map((cell, index) => (named && cell.length < 20 ? `${columns[index + 1]} ${cell}` : cell));
  return clip(`${first}: ${rest.join(', ')}`, LONGEST);
}
