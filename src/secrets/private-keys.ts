import type { Finding } from './finding';

const EDGE = /-{4,5} ?(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
const ENCODED = /[A-Za-z\d+/]{20}/;
const LONGEST_KEY = 16_000;

/** A line of a key, also behind a line number or a diff's sign, or one of the headers above the encoded lines. */
const KEY_LINE =
  /^[\s"'+>#*-]{0,20}(?![\s"'+>#*-])(?:\d{1,7}[\s→:|]{1,8})?(?:[A-Za-z\d+/=]*[\s"',+]{0,8}$|(?:Proc-Type|DEK-Info|Version|Comment): )/;

/** Adds PEM, OpenSSH and PGP private keys, also those whose first or last line was cut off. */
export function findPrivateKeys(text: string, findings: Finding[]): void {
  if (!text.includes('PRIVATE KEY')) return;
  const edges = [...text.matchAll(EDGE)].map((match) => ({
    begins: match[1] === 'BEGIN',
    start: match.index,
    end: match.index + match[0].length,
  }));
  const add = (start: number, end: number): void => {
    if (ENCODED.test(text.slice(start, end))) findings.push({ kind: 'private key', start, end, certain: true });
  };
  for (const [at, edge] of edges.entries()) {
    const [previous, next] = [edges[at - 1], edges[at + 1]];
    if (edge.begins && next && !next.begins && next.start - edge.end < LONGEST_KEY) {
      add(edge.start, next.end);
    } else if (edge.begins) {
      add(edge.start, edge.end + lengthOfKeyLines(linesOf(text.slice(edge.end, next?.start))));
    } else if (!previous?.begins || edge.start - previous.end >= LONGEST_KEY) {
      add(edge.start - lengthOfKeyLines(linesOf(text.slice(previous?.end, edge.start)).reverse()), edge.end);
    }
  }
}

/** Lines with their breaks between them. A key that was put on one line has spaces for breaks. */
function linesOf(text: string): string[] {
  return text.split(/(\r?\n|(?:\\r)?\\n| (?=[A-Za-z\d+/]{20})|(?<=[A-Za-z\d+/]{20}) )/);
}

function lengthOfKeyLines(lines: string[]): number {
  let [length, kept] = [0, 0];
  for (const [at, line] of lines.entries()) {
    if (at % 2 === 0 && !KEY_LINE.test(line)) break;
    length += line.length;
    if (at % 2 === 0 && line.trim()) kept = length;
  }
  return kept;
}
