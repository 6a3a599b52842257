import type { Finding } from './finding';
import { isLiteral, isPlaceholder, looksRandom } from './values';

const SECRET_COLUMN = /(?:password|secret|token|(?:api|access|secret|private|license)[ _-]?key)$/i;
const FARTHEST_HEADING = 4000;

/** Adds a random-looking word that opens a cell under a secret's name, in Markdown or a database's output. */
export function findInTable(text: string, start: number, end: number, findings: Finding[]): void {
  if (text.charAt(start - 2) !== '|') return;
  const value = text.slice(start, end);
  if (!looksRandom(value) || !isLiteral(value) || isPlaceholder(value)) return;
  const rows = text.slice(Math.max(0, start - FARTHEST_HEADING), start).split('\n');
  const column = (rows.pop() ?? '').split('|').length - 1;
  const above = rows.findLastIndex((row) => !/\||-\+-/.test(row));
  const heading = rows.slice(above + 1).find((row) => row.includes('|'));
  if (SECRET_COLUMN.test(heading?.split('|')[column]?.trim() ?? '')) {
    findings.push({ kind: 'secret in a table', start, end, certain: true });
  }
}
