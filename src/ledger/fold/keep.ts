import { learnAndRedact, learnSecrets } from '../../secrets/redact';
import type { At, Journal } from '../journal';
import { clip, oneLine, withoutControls } from '../text';

/** Of a long text that is not kept, this much of each end is searched for secrets. */
const SEARCHED_END = 2000;
const MOST_LINES_SEEN = 500;

const linesSeen = new WeakMap<string[], { newestSecret?: string; lines: Map<string, string> }>();

/** Every text enters the journal through here. Control characters go first, since they could hide a secret. */
export function kept(journal: Journal, text: string, length: number, end: 'head' | 'tail' = 'head'): string {
  const margin = length + 8192;
  const near = end === 'head' ? text.slice(0, margin) : text.slice(-margin);
  const clean = withoutControls(near);
  return learnAndRedact(clean.length === near.length ? text : clean, length, end, journal.known);
}

export function keptLine(journal: Journal, text: string, length: number): string {
  if (text.length > length) return clip(oneLine(kept(journal, text, length * 2)), length);
  const lines = linesSeenBy(journal.known);
  const line = lines.get(text) ?? oneLine(kept(journal, text, Infinity));
  lines.set(text, line);
  return clip(line, length);
}

/** Folders, tools' names and todos come again and again. What was made of them holds until a secret is learned. */
function linesSeenBy(known: string[]): Map<string, string> {
  const seen = linesSeen.get(known);
  if (seen && seen.newestSecret === known.at(-1) && seen.lines.size < MOST_LINES_SEEN) return seen.lines;
  const lines = new Map<string, string>();
  linesSeen.set(known, { newestSecret: known.at(-1), lines });
  return lines;
}

/** For text that is not kept: a password that a command prints may be repeated bare in the next reply. */
export function learnFrom({ known }: Journal, text: string): void {
  if (text.length <= SEARCHED_END * 2) return learnSecrets(text, known);
  // A value that the cut divides would be remembered as a shorter one.
  learnSecrets(text.slice(0, text.lastIndexOf('\n', SEARCHED_END) + 1 || SEARCHED_END), known);
  learnSecrets(text.slice(-SEARCHED_END), known);
}

/**
 * Adds an entry. Half as many again as `limit` may gather; then the list falls back to the best `limit` or,
 * without `value`, the newest.
 */
export function append<Entry extends At>(
  list: Entry[],
  entry: Entry,
  limit: number,
  value?: (entry: Entry) => number,
): void {
  list.push(entry);
  if (list.length <= limit * 1.5) return;
  if (value) keepBest(list, limit, value);
  else list.splice(0, list.length - limit);
}

/** Cuts the list, in place, to the `limit` entries with the highest `value`, the newest among equals. */
export function keepBest<Entry>(list: Entry[], limit: number, value: (entry: Entry) => number): void {
  if (list.length <= limit) return;
  const values = list.map(value);
  const sorted = new Float64Array(values).sort();
  const leaving = list.length - limit;
  const lowest = sorted[leaving] ?? 0;
  let equalsLeaving = leaving - sorted.indexOf(lowest);
  let length = 0;
  list.forEach((it, index) => {
    const worth = values[index] ?? 0;
    if (worth > lowest || (worth === lowest && equalsLeaving-- <= 0)) list[length++] = it;
  });
  list.length = length;
}
