import { createHash } from 'node:crypto';
import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../errors';

export const LARGEST_READ_MB = 50;

export interface WorkingFile {
  /** Differs whenever what git would commit differs. */
  stamp: string;
  bytes: number;
  /** Absent for a folder, a deleted file and one above the limit. A link's content is where it points. */
  content?: Buffer;
}

export async function readWorkingFile(root: string, path: string): Promise<WorkingFile> {
  const file = join(root, path);
  try {
    const stats = await lstat(file);
    if (!stats.isFile() && !stats.isSymbolicLink()) return { stamp: 'folder', bytes: 0 };
    if (stats.size > LARGEST_READ_MB * 2 ** 20) return { stamp: `${stats.size} ${stats.mtimeMs}`, bytes: stats.size };
    const content = stats.isFile() ? await readFile(file) : await readlink(file, 'buffer');
    return { stamp: `${stats.mode} ${createHash('sha256').update(content).digest('hex')}`, bytes: stats.size, content };
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return { stamp: 'gone', bytes: 0 };
    // Git cannot read it either, and says so by name if it is ticked.
    if (hasCode(error, 'EACCES', 'EPERM')) return { stamp: 'unreadable', bytes: 0 };
    throw error;
  }
}
