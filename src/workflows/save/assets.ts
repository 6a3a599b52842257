import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, readdir, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, isAbsolute, join, relative, resolve } from 'node:path';
import { hasCode, messageOf } from '../../errors';
import { isInside, writePrivate } from '../../store/files';
import { distillHome } from '../../store/home';
import { slugOf } from '../../store/names';
import { realPathOf } from '../../store/project';
import type { Asset } from '../inventory';
import type { OpenSession } from '../open';

const MOST_ENTRIES = 500;

/**
 * Copies scratch files, byte for byte, into the private store. The smallest go first, so that one large file does not
 * use up the limit. A path in the project is git's to keep.
 */
export async function saveAssets({ ledger, project }: OpenSession, paths: string[], limitMb: number): Promise<Asset[]> {
  const folder = join(project.folder, 'assets', slugOf(`${ledger.session.agent}-${ledger.session.id}`));
  const copyOf = (path: string): string =>
    join(folder, createHash('sha256').update(path).digest('hex').slice(0, 8), basename(path));
  const wanted = [...new Set(paths.filter((path) => isAbsolute(path)).map((path) => resolve(path)))].filter((path) => {
    const real = realPathOf(path);
    const holds = (other: string): boolean => isInside(real, realPathOf(other));
    return !isInside(project.root, real) && ![project.root, distillHome(), tmpdir()].some(holds);
  });
  const measured = [];
  for (const path of wanted) measured.push({ path, ...(await measure(path)) });
  const assets: Asset[] = [];
  let room = limitMb * 2 ** 20;
  for (const { path, files, bytes, skipped } of measured.toSorted((one, other) => one.bytes - other.bytes)) {
    const copy = copyOf(path);
    if (skipped) assets.push({ path, bytes, skipped });
    else if (files.length === 0) {
      // The original may be gone, which is what an earlier save made the copy for.
      if (existsSync(copy)) assets.push({ path, bytes: (await measure(copy)).bytes, copy });
    } else if (bytes > room) assets.push({ path, bytes, skipped: `over the limit of ${limitMb} MB a save` });
    else {
      room -= bytes;
      assets.push(
        await copyFiles(path, files, copy).then(
          () => ({ path, bytes, copy }),
          (error: unknown) => ({ path, bytes, skipped: messageOf(error) }),
        ),
      );
    }
  }
  return assets;
}

async function copyFiles(path: string, files: string[], copy: string): Promise<void> {
  for (const file of files) await writePrivate(join(copy, relative(path, file)), await readFile(file));
}

/** Only plain files count: a link could lead anywhere, and reading a pipe would never end. */
async function measure(path: string): Promise<{ files: string[]; bytes: number; skipped?: string }> {
  const files: string[] = [];
  const entries = [path];
  let bytes = 0;
  try {
    for (const entry of entries) {
      const stats = await lstat(entry);
      if (stats.isFile()) {
        files.push(entry);
        bytes += stats.size;
      } else if (stats.isDirectory()) {
        const names = await readdir(entry);
        if (entries.length + names.length > MOST_ENTRIES)
          return { files, bytes, skipped: `more than ${MOST_ENTRIES} files` };
        entries.push(...names.map((name) => join(entry, name)));
      } else if (entry === path) return { files, bytes, skipped: 'not a plain file' };
    }
  } catch (error) {
    if (existsSync(path) || !hasCode(error, 'ENOENT', 'ENOTDIR')) return { files, bytes, skipped: messageOf(error) };
  }
  return { files, bytes };
}
