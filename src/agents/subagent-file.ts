import { closeSync, openSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { hasCode } from '../errors';
import { bytesAt } from '../sessions/transcript-file';

const LARGEST_TRANSCRIPT = 64 * 1024 * 1024;
const CHUNK = 128 * 1024;
const MOST_ENDS = 50;
const UNREADABLE = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ENAMETOOLONG', 'ELOOP'];

/** Up to when, and to which byte of its file, a subagent's changes have been reported. */
export interface End<Reader = never> {
  id: string;
  time: number;
  offset: number;
  /** What its reader needs to go on from there. */
  reader?: Reader;
}

/** An id that a transcript gives may become part of a path only if it is plain. */
export function isPlainId(id: string | undefined): id is string {
  return /^[\w-]{1,100}$/.test(id ?? '');
}

/**
 * A subagent can be resumed and end again, so each change goes to the first end that followed it, whenever the file is
 * read. `read` is given the lines that are left, and the time of the end before. It stops at the first that is later
 * than this end, which is then left for the next.
 */
export function readUpToEnd<Reader>(
  ends: End<Reader>[],
  { id, time }: { id: string; time: number },
  path: string,
  read: (lines: Iterable<string>, since: number, end: End<Reader>) => void,
): void {
  const earlier = ends.find((it) => it.id === id);
  const since = earlier?.time ?? -Infinity;
  if (time <= since) return;
  if (earlier) ends.splice(ends.indexOf(earlier), 1);
  const end = { offset: 0, ...earlier, id, time };
  if (ends.push(end) > MOST_ENDS) ends.shift();
  read(linesAfter(end, path), since, end);
}

/** Moves `offset` past each whole line once the next is asked for. */
function* linesAfter(place: { offset: number }, path: string): Generator<string> {
  const file = ifReadable(() => (isSmallFile(path) ? openSync(path, 'r') : undefined));
  if (file === undefined) return;
  try {
    for (let size = CHUNK; ;) {
      let rest = bytesAt(file, place.offset, size);
      const isLast = rest.length < size;
      for (let end = rest.indexOf('\n'); end >= 0; end = rest.indexOf('\n')) {
        yield rest.toString('utf8', 0, end).trimStart();
        place.offset += end + 1;
        rest = rest.subarray(end + 1);
      }
      if (isLast) return yield rest.toString().trimStart();
      size = Math.max(CHUNK, rest.length * 2);
    }
  } finally {
    closeSync(file);
  }
}

/** No text where the version keeps no such file, or it was left behind when the session was copied. */
export function subagentText(path: string): string {
  return ifReadable(() => (isSmallFile(path) ? readFileSync(path, 'utf8').trimStart() : undefined)) ?? '';
}

export function subagentFilesIn(folder: string): string[] {
  return ifReadable(() => readdirSync(folder)) ?? [];
}

function isSmallFile(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return !!stats?.isFile() && stats.size <= LARGEST_TRANSCRIPT;
}

function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, ...UNREADABLE)) return undefined;
    throw error;
  }
}
