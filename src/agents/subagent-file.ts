import { readdirSync, readFileSync, statSync } from 'node:fs';
import { hasCode } from '../errors';

const LARGEST_TRANSCRIPT = 64 * 1024 * 1024;
const MOST_ENDS = 50;
const UNREADABLE = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ENAMETOOLONG', 'ELOOP'];

/** Up to when a subagent's changes have been reported. `size` is its file's, where those were all that it held. */
export interface End {
  id: string;
  time: number;
  size?: number;
}

/** An id that a transcript gives may become part of a path only if it is plain. */
export function isPlainId(id: string | undefined): id is string {
  return /^[\w-]{1,100}$/.test(id ?? '');
}

/**
 * A subagent can be resumed and end again, so each change goes to the first end that followed it, whenever the file is
 * read. `read` reports those since the end before, and says whether the file goes on past this one.
 */
export function readUpToEnd(
  ends: End[],
  { id, time }: End,
  path: string,
  read: (lines: string[], since: number) => boolean,
): void {
  const { time: since = -Infinity, size: sizeRead } = ends.findLast((it) => it.id === id) ?? {};
  if (time <= since) return;
  const { text, size } = subagentFile(path, sizeRead);
  const goesOn = text !== '' && read(text.split('\n'), since);
  if (ends.push({ id, time, size: goesOn ? undefined : size }) > MOST_ENDS) ends.shift();
}

/** No text where the version keeps no such file, it was left behind when the session was copied, or it has not grown. */
export function subagentFile(path: string, sizeRead?: number): { text: string; size?: number } {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    const isNew = stats?.isFile() && stats.size <= LARGEST_TRANSCRIPT && stats.size !== sizeRead;
    return { text: isNew ? readFileSync(path, 'utf8').trimStart() : '', size: stats?.size };
  } catch (error) {
    if (hasCode(error, ...UNREADABLE)) return { text: '' };
    throw error;
  }
}

/** A folder that cannot be listed has none. */
export function subagentFilesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (hasCode(error, ...UNREADABLE)) return [];
    throw error;
  }
}
