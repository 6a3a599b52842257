import { CAPTIONS } from './captions';
import type { Line } from './line';

/** The chosen lines under their captions, in the order in which they are shown. */
export function placed(chosen: Line[]): Line[] {
  const kept = new Set(chosen);
  const lines = chosen
    .filter(({ partOf }) => !partOf || !kept.has(partOf))
    .map((line) => (line.answers && !kept.has(line.answers) ? { ...line, ...line.alone } : line));
  return [undefined, ...Object.keys(CAPTIONS)].flatMap((group) => lines.filter((line) => line.group === group));
}
