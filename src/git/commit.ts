import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { git, tryGit } from './run';
import { commitsIn, type CommitSummary, type RepositoryState } from './state';

const SILENCE_SECONDS = 30 * 60;

/**
 * Commits these paths as they are on disk, and no other. The commit is built in a copy of the index, so one that
 * fails or is killed leaves the user's staging as it was. Undefined when the paths hold nothing to commit.
 */
export async function commitPaths(
  { root, gitFolder, head, uncommitted }: RepositoryState,
  paths: ReadonlySet<string>,
  message: string,
  signal?: AbortSignal,
): Promise<CommitSummary | undefined> {
  const [index, indexFile] = [join(gitFolder, 'index'), join(gitFolder, `distill-index-${randomUUID()}`)];
  const update = async (flags: string[], records: string[]): Promise<void> => {
    const input = records.map((record) => `${record}\0`).join('');
    if (input) await git(root, ['update-index', '-z', ...flags], { indexFile, input, signal });
  };
  try {
    // Git compares the index's own time with each file's to know which it must read again.
    if (existsSync(index)) await cp(index, indexFile, { preserveTimestamps: true });
    const others = uncommitted.filter(({ path, inHead }) => inHead && !paths.has(path));
    await update(
      ['--index-info'],
      others.map(({ path, inHead }) => `${inHead}\t${path}`),
    );
    const unstaged = uncommitted.filter(({ path, staged }) => paths.has(path) && staged !== 'wholly');
    await update(
      ['--add', '--remove', '--replace', '--stdin'],
      unstaged.map(({ path }) => path),
    );
    if ((await tryGit(root, ['diff', '--cached', '--quiet'], { indexFile })).exitCode === 0) return undefined;
    const options = { indexFile, input: message, signal, silenceSeconds: SILENCE_SECONDS };
    await git(root, ['commit', '--quiet', '--file=-'], options).catch(async (error: unknown) => {
      // A cancellation can arrive in a post-commit hook, when the commit is already made.
      const now = await tryGit(root, ['rev-parse', '--verify', 'HEAD']);
      if (!signal?.aborted || now.exitCode !== 0 || now.stdout.trim() === head) throw error;
    });
    return (await commitsIn(root, ['--max-count=1', 'HEAD']))[0];
  } finally {
    await rm(indexFile, { force: true });
  }
}

/** Brings the user's index up to a commit in the paths that it changed. Whatever else is staged stays staged. */
export async function adoptCommit(root: string, hash: string): Promise<void> {
  const flags = ['-r', '-z', '--root', '--no-renames', '--no-commit-id', '--ignore-submodules=none'];
  const fields = (await git(root, ['diff-tree', ...flags, hash])).split('\0');
  let input = '';
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [, mode, , object] = (fields[at] ?? '').split(' ');
    input += `${mode} ${object}\t${fields[at + 1]}\0`;
  }
  if (input) await git(root, ['update-index', '-z', '--index-info'], { input });
}
