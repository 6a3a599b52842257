// A commit is built in a copy of the index, and the user's own index then has to catch up with it. Until it has, it
// stages the commit's reversal. A mark beside the copy holds the commit's base, so that a later sync can catch up for
// one that was killed or found the index locked.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn, readText } from '../store/files';
import { git, tryGit } from './run';
import type { RepositoryState } from './state';

const MARK = /^(distill-index-[\da-f-]+)\.base$/;

export async function copyIndex({ gitFolder, head }: RepositoryState): Promise<string> {
  const [index, copy] = [join(gitFolder, 'index'), join(gitFolder, `distill-index-${randomUUID()}`)];
  // Git compares the index's own time with each file's to know which it must read again.
  if (existsSync(index)) await cp(index, copy, { preserveTimestamps: true });
  await writeFile(`${copy}.base`, head ?? '');
  return copy;
}

export async function removeCopy(copy: string): Promise<void> {
  for (const file of [`${copy}.base`, copy]) await rm(file, { force: true });
}

/** The paths that differ between a commit, or none, and HEAD, each as `git update-index --index-info` takes it. */
export async function committedSince(root: string, base: string | undefined): Promise<Map<string, string>> {
  const fields = (await git(root, ['diff-tree', '-r', ...DIFF_FLAGS, await treeOf(root, base), 'HEAD', '--'])).split(
    '\0',
  );
  const entries = new Map<string, string>();
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [, mode, , object] = (fields[at] ?? '').split(' ');
    entries.set(fields[at + 1] ?? '', `${mode} ${object}`);
  }
  return entries;
}

/** Brings the user's index up to these entries. Whatever else is staged stays staged. */
export async function adopt(root: string, entries: Map<string, string>): Promise<void> {
  const input = [...entries].map(([path, entry]) => `${entry}\t${path}\0`).join('');
  if (input) await git(root, ['update-index', '-z', '--index-info'], { input });
}

/** Catches up with the commit of an earlier sync that could not. True if there was one. */
export async function catchUp({ root, gitFolder, head }: RepositoryState): Promise<boolean> {
  let hasAdopted = false;
  for (const name of (await namesIn(gitFolder)).flatMap((file) => MARK.exec(file)?.[1] ?? [])) {
    const copy = join(gitFolder, name);
    const base = await readText(`${copy}.base`);
    // While HEAD has not moved, that commit may still be in the making.
    if (base === undefined || base === (head ?? '')) continue;
    if ((await tryGit(root, ['diff-index', '--cached', '--quiet', 'HEAD', '--'], { indexFile: copy })).exitCode === 0) {
      const entries = await committedSince(root, base);
      const staged = await git(root, [
        'diff-index',
        '--cached',
        '--name-only',
        ...DIFF_FLAGS,
        await treeOf(root, base),
        '--',
      ]);
      for (const path of staged.split('\0')) entries.delete(path);
      await adopt(root, entries);
      hasAdopted = true;
    }
    // The copy stays, because a git that is still running would take a missing index for an empty one.
    await rm(`${copy}.base`, { force: true });
  }
  return hasAdopted;
}

const DIFF_FLAGS = ['-z', '--no-renames', '--ignore-submodules=none'];

async function treeOf(root: string, commit: string | undefined): Promise<string> {
  return commit || (await git(root, ['hash-object', '-t', 'tree', '/dev/null'])).trim();
}
