import { readlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { DistillError, hasCode } from '../errors';
import { isReadOnly, writeAtomic } from '../store/files';
import { realPathOf } from '../store/project';

const MOST_LINKS = 40;

/** Writes a file that is the user's. A bare atomic write would replace a read-only file, or a link to a missing one. */
export async function writeUserFile(path: string, text: string): Promise<void> {
  if (isReadOnly(path)) {
    throw new DistillError('failed', `${path} is read-only, so it was left alone.`);
  }
  await writeAtomic(targetOf(path), text);
}

/** Where a write lands. A relative link leads on from the folder that it really is in. */
export function targetOf(path: string, linksLeft = MOST_LINKS): string {
  if (linksLeft === 0) throw new DistillError('bad-input', `${path} is in a circle of links.`);
  try {
    const link = readlinkSync(path);
    return targetOf(resolve(realPathOf(dirname(path)), link), linksLeft - 1);
  } catch (error) {
    if (hasCode(error, 'EINVAL', 'ENOENT', 'ENOTDIR')) return path;
    throw error;
  }
}
