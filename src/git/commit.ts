import { messageOf } from '../errors';
import { adopt, copyIndex, entriesBetween, reflogActionOf, removeCopy } from './index-copy';
import { git, tryGit } from './run';
import { commitsIn, type CommitSummary, type RepositoryState } from './state';

export interface Committed {
  commit?: CommitSummary;
  /** Every path that was committed, with those that a hook added. */
  paths: string[];
  /** Why the user's index is not up to the commit. */
  lag?: string;
}

const SILENCE_SECONDS = 30 * 60;
/** Only the reflog tells an interrupted commit, and git refuses to commit a pointer alone that it is set to ignore. */
const COMMIT_CONFIG = ['core.logAllRefUpdates=true', 'diff.ignoreSubmodules=dirty'];

/**
 * Commits these paths as they are on disk, and no other. The commit is built in a copy of the index, so one that
 * fails or is killed leaves the user's staging as it was. There is no commit when the paths hold nothing to commit.
 */
export async function commitPaths(
  state: RepositoryState,
  paths: ReadonlySet<string>,
  message: string,
  signal?: AbortSignal,
): Promise<Committed> {
  const { root, head } = state;
  const indexFile = await copyIndex(state);
  let isMade = false;
  try {
    isMade = await commitIn(indexFile, state, paths, message, signal);
  } finally {
    if (!isMade) await removeCopy(indexFile);
  }
  if (!isMade) return { paths: [] };
  // A post-commit hook may have made further commits.
  const entries = await entriesBetween(root, head, 'HEAD');
  const committed = { commit: (await commitsIn(root, ['--max-count=1', 'HEAD']))[0], paths: [...entries.keys()] };
  try {
    await adopt(root, entries);
  } catch (error) {
    return { ...committed, lag: messageOf(error) };
  }
  await removeCopy(indexFile);
  return committed;
}

async function commitIn(
  indexFile: string,
  { root, head, uncommitted }: RepositoryState,
  paths: ReadonlySet<string>,
  message: string,
  signal?: AbortSignal,
): Promise<boolean> {
  const update = async (flags: string[], records: string[]): Promise<void> => {
    const input = records.map((record) => `${record}\0`).join('');
    if (input) await git(root, ['update-index', '-z', ...flags], { indexFile, input, signal });
  };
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
  const staged = await tryGit(root, ['diff', '--cached', '--quiet', '--ignore-submodules=none'], { indexFile });
  if (staged.exitCode === 0) return false;
  const reflogAction = reflogActionOf(indexFile);
  const options = {
    config: COMMIT_CONFIG,
    reflogAction,
    indexFile,
    input: message,
    signal,
    silenceSeconds: SILENCE_SECONDS,
  };
  await git(root, ['commit', '--quiet', '--file=-'], options).catch(async (error: unknown) => {
    // A cancellation can arrive in a post-commit hook, when the commit is already made.
    const now = await tryGit(root, ['rev-parse', '--verify', 'HEAD']);
    if (!signal?.aborted || now.exitCode !== 0 || now.stdout.trim() === head) throw error;
  });
  return true;
}
