import { oneLine, openingOf } from '../text';

/** One line of a Markdown message, or one code block. `text` has no markers, and keeps its emphasis. */
export type Block =
  | ProseLine
  | { kind: 'row'; cells: string[]; columns: string[]; depth: number }
  | { kind: 'code'; lines: string[]; depth: number };

export type ProseLine =
  | { kind: 'heading' | 'paragraph'; text: string; depth: number }
  | { kind: 'item'; text: string; depth: number; numbered: boolean };

const BULLET = /^(?:[-*+•]|(\d{1,3})[.)])\s+/;
const CHECKBOX = /^\[[ xX]\]\s+/;
const HEADING = /^(?:#{1,6}\s+(\S.*)|\*\*([^*]{2,80}[^*.!?])\*\*:?)$/;
const FENCE = /^(?:```|~~~)/;

/** A message's blocks, without its quotations and rules. `depth` is the indentation. */
export function blocksOf(message: string): Block[] {
  const blocks: Block[] = [];
  let code: string[] | undefined;
  let columns: string[] | undefined;
  for (const raw of message.split('\n')) {
    const line = raw.trim();
    const depth = raw.length - raw.trimStart().length;
    if (FENCE.test(line)) {
      if (line.length > 6 && line.endsWith('```')) continue;
      code = code ? undefined : [];
      if (code) blocks.push({ kind: 'code', lines: code, depth });
    } else if (code) {
      if (line) code.push(line);
    } else if (line.startsWith('|')) {
      const cells = line.split('|').map(plain).filter(Boolean);
      if (columns && /[\p{L}\d]/u.test(line)) blocks.push({ kind: 'row', cells, columns, depth });
      columns ??= cells;
    } else {
      columns = undefined;
      if (/^(?:>|::)/.test(line) || !/\p{L}/u.test(line)) continue;
      const block = proseLineOf(line, depth);
      if (block.kind !== 'paragraph') block.text = block.text.replace(CHECKBOX, '');
      blocks.push(block);
    }
  }
  return blocks;
}

/** Both ends of a long message. A code block that a cut divides is closed, or it would swallow the prose after it. */
export function endsOf(message: string, length: number): string {
  const fence = (before: string): string =>
    (before.match(/^[ \t]*(?:```|~~~)[^`\n]*$/gm)?.length ?? 0) % 2 ? '```\n' : '';
  const [opening, skipped] = [openingOf(message, length), message.slice(0, -length)];
  return `${opening}…\n${fence(opening)}${fence(skipped)}${message.slice(-length)}`;
}

/** A trimmed line that is neither code, a table's row nor a quotation. An item keeps its checkbox. */
export function proseLineOf(line: string, depth: number): ProseLine {
  const title = HEADING.exec(line);
  if (title) return { kind: 'heading', text: (title[1] ?? title[2] ?? '').replace(BULLET, ''), depth };
  const bullet = BULLET.exec(line);
  if (!bullet) return { kind: 'paragraph', text: line, depth };
  return { kind: 'item', text: line.slice(bullet[0].length), depth, numbered: bullet[1] !== undefined };
}

/** Emphasis goes, and a link to a file becomes its label. */
export function plain(text: string): string {
  const bare = text.includes('**') ? text.replace(/(`[^`]{0,200}`)|(?<![/*])\*\*(?![/*])/g, '$1') : text;
  if (!bare.includes('](')) return oneLine(bare);
  return oneLine(
    bare.replace(/\[((?:[^[\]]|\[[^[\]]{0,20}\]){1,120})\]\(([^()\s]{1,300})\)/g, (_, label: string, target: string) =>
      target.startsWith('http') && target !== label && !/\d/.test(label) ? `${label} (${target})` : label,
    ),
  );
}

/** A table's row as a phrase. A short value means nothing without its column's name. */
export function rowText({ cells: [first = '', ...cells], columns }: Extract<Block, { kind: 'row' }>): string {
  const named = columns.length > 2 && columns.length - cells.length <= 1;
  const names = columns.slice(-cells.length);
  return `${first}: ${cells.map((cell, index) => (named ? `${cell} (${names[index]})` : cell)).join(', ')}`;
}
