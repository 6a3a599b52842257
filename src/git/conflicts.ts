import { tryGit } from './run';
import type { Change } from './status';

/** One that a half-done resolution left counts alone. A row of equals signs does not, since it underlines headings. */
const MARKER = /^(?:<{7}|>{7}|\|{7}) \S/gm;
/** The `conflict-marker-size` attribute makes longer ones, which only the whole conflict tells from a banner. */
const LONG_CONFLICT = /^<{8,} \S.*\r?\n(?:(?!<{8}).*\r?\n){0,1000}?={8,}\r?\n(?:(?![<=]{8}).*\r?\n){0,1000}?>{8,} \S/gm;

/** Whether this content has more conflict markers than HEAD has there, as a page about merging may. */
export async function addsConflictMarkers(root: string, change: Change, content: Buffer): Promise<boolean> {
  // Git writes no markers into a binary.
  const count = content.subarray(0, 8000).includes(0) ? 0 : markersIn(content.toString());
  if (count === 0 || change.kind !== 'modified') return count > 0;
  return count > markersIn((await tryGit(root, ['cat-file', 'blob', `HEAD:${change.path}`])).stdout);
}

function markersIn(text: string): number {
  return (text.match(MARKER)?.length ?? 0) + (text.match(LONG_CONFLICT)?.length ?? 0);
}
