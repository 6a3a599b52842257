// A commit is built in a copy of the index, and the user's own index then has to catch up with it. Until it has, it
// stages the commit's reversal. A mark beside the copy holds the commit's base, and the reflog names the copy, so that
// a later sync can catch up for one that was killed or found the index locked.
import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { namesIn, readText } from '../store/files';
import { git, type GitOptions } from './run';
import type { RepositoryState } from './state';
import { readStatus, type Status } from './status';

/** By path, a mode and an object as `git update-index --index-info` takes them. */
type Entries = Map<string, string>;
type Place = Pick<RepositoryState, 'root' | 'gitFolder' | 'head'>;

const COPY = /^distill-index-[\da-f]+/;
const MARK = /^(distill-index-[\da-f]+)\.base$/;
const ABANDONED_AFTER = 24 * 3600_000;
const DIFF_FLAGS = ['-z', '--no-renames', '--ignore-submodules=none'];

export async function copyIndex({ gitFolder, head }: Place): Promise<string> {
  const copy = join(gitFolder, `distill-index-${randomBytes(6).toString('hex')}`);
  await writeFile(`${copy}.base`, head ?? '');
  await copyIndexTo(gitFolder, copy);
  return copy;
}

export async function removeCopy(copy: string): Promise<void> {
  for (const file of [`${copy}.base`, `${copy}.lock`, copy]) await rm(file, { force: true });
}

/** Tells the commit that was built in this copy from one of the user's with the same files. */
export function reflogActionOf(copy: string): string {
  return `commit (${basename(copy)})`;
}

/** What a commit has at each path where it differs from an earlier one, or from none. */
export async function entriesBetween(root: string, base: string | undefined, commit: string): Promise<Entries> {
  return entriesIn(await git(root, ['diff-tree', '-r', ...DIFF_FLAGS, await treeOf(root, base), commit, '--']));
}

/** Brings the user's index, or another, up to these entries. Whatever else is staged stays staged. */
export async function adopt(root: string, entries: Entries, options: GitOptions = {}): Promise<void> {
  const input = [...entries].map(([path, entry]) => `${entry}\t${path}\0`).join('');
  if (input) await git(root, ['update-index', '-z', '--index-info'], { ...options, input });
}

/** The status as it will be once the index has caught up, or undefined if it does not lag. It changes nothing. */
export async function statusOnceCaughtUp(place: Place, submodules: string[]): Promise<Status | undefined> {
  const entries = await laggingEntries(place, await pastMarks(place));
  if (entries.size === 0) return undefined;
  const folder = await mkdtemp(join(tmpdir(), 'distill-'));
  try {
    const indexFile = join(folder, 'index');
    await copyIndexTo(place.gitFolder, indexFile);
    // A split index would put its shared part into the repository.
    await adopt(place.root, entries, { indexFile, config: ['core.splitIndex=false'] });
    return await readStatus(place.root, submodules, indexFile);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Catches up with the commits of earlier syncs that could not. */
export async function catchUp(place: Place): Promise<void> {
  const marks = await pastMarks(place);
  await adopt(place.root, await laggingEntries(place, marks));
  await removeAbandoned(place.gitFolder);
  for (const { copy } of marks) await rm(`${copy}.base`, { force: true });
}

/** A copy stays for a while, because a git that is still running would take a missing index for an empty one. */
async function removeAbandoned(gitFolder: string): Promise<void> {
  const isRecent = (file: string): boolean =>
    Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < ABANDONED_AFTER;
  for (const name of new Set((await namesIn(gitFolder)).flatMap((file) => COPY.exec(file)?.[0] ?? []))) {
    const copy = join(gitFolder, name);
    // A new copy has the time of the index, so its mark counts too.
    if (![copy, `${copy}.base`].some(isRecent)) await removeCopy(copy);
  }
}

/** While HEAD is still a mark's base, its commit may be in the making. */
async function pastMarks({ gitFolder, head }: Place): Promise<{ copy: string; base: string }[]> {
  const marks = [];
  for (const name of head ? await namesIn(gitFolder) : []) {
    const copy = MARK.exec(name)?.[1];
    const base = copy && (await readText(join(gitFolder, name)));
    if (copy && base !== undefined && base !== head) marks.push({ copy: join(gitFolder, copy), base });
  }
  return marks;
}

/** What a marked commit changed, where HEAD still has that and the index still has what was there before. */
async function laggingEntries({ root }: Place, marks: { copy: string; base: string }[]): Promise<Entries> {
  const lagging: Entries = new Map();
  for (const { copy, base } of marks) {
    const search = ['--walk-reflogs', '--max-count=1', `--grep-reflog=${basename(copy)}`, 'HEAD', '--'];
    const commit = (await git(root, ['log', '--no-show-signature', '--format=%H', ...search])).trim();
    if (!commit) continue;
    const staged = entriesIn(
      await git(root, ['diff-index', '--cached', ...DIFF_FLAGS, await treeOf(root, base), '--']),
    );
    const later = await entriesBetween(root, commit, 'HEAD');
    for (const [path, entry] of await entriesBetween(root, base, commit)) {
      if (!staged.has(path) && !later.has(path)) lagging.set(path, entry);
    }
  }
  return lagging;
}

function entriesIn(rawDiff: string): Entries {
  const fields = rawDiff.split('\0');
  const entries: Entries = new Map();
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [, mode, , object] = (fields[at] ?? '').split(' ');
    entries.set(fields[at + 1] ?? '', `${mode} ${object}`);
  }
  return entries;
}

async function copyIndexTo(gitFolder: string, copy: string): Promise<void> {
  const index = join(gitFolder, 'index');
  // Git compares the index's own time with each file's to know which it must read again.
  if (existsSync(index)) await cp(index, copy, { preserveTimestamps: true });
}

async function treeOf(root: string, commit: string | undefined): Promise<string> {
  return commit || (await git(root, ['hash-object', '-t', 'tree', '/dev/null'])).trim();
}
