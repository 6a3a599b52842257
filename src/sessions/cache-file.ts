import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Location } from '../agents/agent';
import { hasCode } from '../errors';
import { distillHome } from '../store/home';
import { digestOf } from './digest';

export function cacheFolder(): string {
  return join(distillHome(), 'cache', 'sessions');
}

/** Whatever else is kept beside a session's cache takes another ending, and is pruned with the rest. */
export function cacheFileOf({ path, key = '' }: Location, ending = 'jsonl'): string {
  return join(cacheFolder(), `${digestOf(path, key)}.${ending}`);
}

/** A cache that cannot be read is as good as none. Writing its replacement logs the cause. */
export function cachedBytes(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'EPERM', 'EBUSY')) return undefined;
    throw error;
  }
}

/** A header, the outline and the whole progress. */
export function linesOf(location: Location): Buffer[] {
  const bytes = cachedBytes(cacheFileOf(location));
  if (!bytes) return [];
  const first = bytes.indexOf('\n');
  const second = bytes.indexOf('\n', first + 1);
  const rest =
    second < 0 ? [bytes.subarray(first + 1)] : [bytes.subarray(first + 1, second), bytes.subarray(second + 1)];
  return [bytes.subarray(0, first), ...rest];
}
