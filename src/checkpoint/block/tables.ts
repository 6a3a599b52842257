import { clip } from '../../ledger/text';
import type { BlockLine } from './format';

const ROW = /^[ \t]{0,8}\|/;
const RULER = /^[\s|:-]+$/;
/** A heading is repeated in every row. */
const LONGEST_HEADING = 80;

/**
 * The lines with each table's rows as sentences that can stand alone: `| cold | 40 ms |` becomes "Cache: cold; Time:
 * 40 ms." A line that was only the table's head or its ruler is left empty.
 */
export function withTablesSpelledOut(lines: BlockLine[]): BlockLine[] {
  const rows = lines.flatMap(({ text }) => text.split('\n'));
  const isRuler = (row = ''): boolean => ROW.test(row) && RULER.test(row) && row.includes('-');
  let head: string[] | undefined;
  const spelled = rows.map((row, index) => {
    if (!ROW.test(row)) head = undefined;
    else if (isRuler(rows[index + 1])) {
      head = cellsOf(row).map((cell) => clip(cell, LONGEST_HEADING));
      return '';
    }
    if (!head) return row;
    const named = cellsOf(row).flatMap((cell, at) => (cell ? `${head?.[at] ? `${head[at]}: ` : ''}${cell}` : []));
    return isRuler(row) || named.length === 0 ? '' : `${named.join('; ').replace(/\.$/, '')}.`;
  });
  let next = 0;
  return lines.map((line) => ({
    ...line,
    text: spelled.slice(next, (next += line.text.split('\n').length)).join('\n'),
  }));
}

function cellsOf(row: string): string[] {
  return row
    .split(/(?<!\\)\|/)
    .slice(1)
    .map((cell) => cell.trim());
}
