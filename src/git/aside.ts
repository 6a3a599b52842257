import { redact } from '../secrets/redact';
import { git, tryGit } from './run';
import { commitsIn, type CommitSummary, type RepositoryState } from './state';

/** A session's work that neither `git status` nor the current branch shows. */
export interface Aside {
  /** Files that it changed and git is told to pass over, relative to the root. */
  ignored: string[];
  stashes: { name: string; subject: string }[];
  /** Its commits that are only on other local branches, newest first. */
  commits: (CommitSummary & { branch: string })[];
  /** Its commits that were left on a detached HEAD, which git will in time delete. */
  stranded: CommitSummary[];
}

export interface Work {
  /** Relative to the root, with forward slashes. */
  paths: string[];
  hashes: string[];
  /** When it began. */
  since: number;
  /** When the latest of its sessions began. */
  startedAt: number;
}

const LATEST_MOVES = 1000;
const COMMITTED = /^(\w+) (\d+) (?:commit|revert|rebase \((?!start|abort|finish))/gm;
const MOVE = /^(\w+) \d+ (?:checkout: moving from (\S+))?/gm;
/** Git tries each on every entry, so with more it is as quick to list the whole index. */
const MOST_PATHSPECS = 50;

export async function workAside(state: RepositoryState, { paths, hashes, since, startedAt }: Work): Promise<Aside> {
  const flags = ['--walk-reflogs', '--no-show-signature', `--max-count=${LATEST_MOVES}`, '--format=%H %ct %gs'];
  const reflog = state.head ? await git(state.root, ['log', ...flags, 'HEAD', '--']) : '';
  // A quiet commit prints no hash, and a rebase gives it another.
  const made = [...reflog.matchAll(COMMITTED)].flatMap(([, hash = '', seconds]) =>
    Number(seconds) >= Math.floor(startedAt / 1000) ? hash : [],
  );
  const ours = [...hashes, ...made];
  return {
    ignored: await ignoredAmong(state.root, paths),
    stashes: await stashesSince(state.root, since),
    commits: state.hasRemote ? await onOtherBranches(state, ours) : [],
    stranded: await leftDetached(state, ours, reflog),
  };
}

/** The paths that git is told to pass over. */
export async function ignoredAmong(root: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // `./` keeps a leading colon from being read as pathspec magic.
  const input = paths.map((path) => `./${path}\0`).join('');
  const ignored = (await tryGit(root, ['check-ignore', '-z', '--stdin'], { input })).stdout.split('\0');
  const named = paths.length > MOST_PATHSPECS ? [] : paths.map((path) => `:(literal)${path}`);
  const listed = await git(root, ['ls-files', '-v', '-z', '--', ...named]);
  // A lower-case tag is assume-unchanged, and S is skip-worktree.
  const flagged = listed.split('\0').filter((record) => /^[a-zS] /.test(record));
  const hidden = new Set([...ignored, ...flagged].map((record) => record.slice(2)));
  return paths.filter((path) => hidden.has(path));
}

async function stashesSince(root: string, since: number): Promise<Aside['stashes']> {
  const listed = await git(root, ['stash', 'list', '--no-show-signature', '--format=%ct %gs']);
  return [...listed.matchAll(/^(\d+) (.*)$/gm)].flatMap(([, seconds, subject = ''], at) =>
    Number(seconds) >= Math.floor(since / 1000) ? { name: `stash@{${at}}`, subject: redact(subject) } : [],
  );
}

async function onOtherBranches({ root, head }: RepositoryState, hashes: string[]): Promise<Aside['commits']> {
  if (hashes.length === 0) return [];
  const local = await commitsIn(root, ['--branches', '--not', '--remotes', ...(head ? [head] : [])]);
  const found: Aside['commits'] = [];
  const doubts = new Map<string, boolean>();
  for (const { hash, subject } of local.filter((commit) => hashes.some((ours) => commit.hash.startsWith(ours)))) {
    const listed = await git(root, ['for-each-ref', '--format=%(refname:lstrip=2)', '--contains', hash, 'refs/heads']);
    const branches = listed.trim().split('\n');
    for (const name of branches) if (!doubts.has(name)) doubts.set(name, await mayBePushed(root, name));
    if (!branches.some((name) => doubts.get(name)))
      found.push({ hash, subject: redact(subject), branch: branches[0] ?? '' });
  }
  return found;
}

async function leftDetached(
  { root, branch }: RepositoryState,
  hashes: string[],
  reflog: string,
): Promise<CommitSummary[]> {
  const [left, onBranch] = [new Set<string>(), new Set<string>()];
  let isOnBranch = !!branch;
  for (const [, hash = '', from] of reflog.matchAll(MOVE)) {
    if (isOnBranch) onBranch.add(hash);
    if (!from) continue;
    // The reflog gives a hash in place of a branch's name where a detached HEAD was left.
    isOnBranch = !/^[\da-f]{40,64}$/.test(from);
    if (!isOnBranch) left.add(from);
  }
  // What a branch once had and has no more was amended, rebased or deleted on purpose.
  const tips = [...left].filter((hash) => !onBranch.has(hash));
  if (tips.length === 0 || hashes.length === 0) return [];
  const stranded: CommitSummary[] = [];
  for (const { hash, subject } of await commitsIn(root, ['--ignore-missing', ...tips, '--not', '--all'])) {
    if (onBranch.has(hash) || !hashes.some((ours) => hash.startsWith(ours))) continue;
    const isPicked = (await tryGit(root, ['cherry', 'HEAD', hash, `${hash}^`])).stdout.startsWith('-');
    if (!isPicked) stranded.push({ hash, subject: redact(subject) });
  }
  return stranded;
}

/** A branch whose upstream is unknown was squashed and deleted there, or pushed from a single-branch clone. */
async function mayBePushed(root: string, branch: string): Promise<boolean> {
  const succeeds = async (...args: string[]): Promise<boolean> => (await tryGit(root, args)).exitCode === 0;
  return (
    (await succeeds('config', `branch.${branch}.merge`)) &&
    !(await succeeds('rev-parse', '--verify', `${branch}@{upstream}`))
  );
}
