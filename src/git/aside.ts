import { redact } from '../secrets/redact';
import { git, tryGit } from './run';
import { commitsIn, type CommitSummary, type RepositoryState } from './state';
import { leftDetached, leftInWorktrees, type DetachedWork } from './stranded';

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

export interface Work extends DetachedWork {
  /** Relative to the root, with forward slashes. */
  paths: string[];
  hashes: string[];
  /** When it began. */
  since: number;
}

const LATEST_MOVES = 1000;
const COMMITTED = /^(\w+) (\d+) (?:commit|revert|rebase \((?!start|abort|finish))/gm;
/** Git tries each on every entry, so with more it is as quick to list the whole index. */
const MOST_PATHSPECS = 50;

export async function workAside(state: RepositoryState, work: Work): Promise<Aside> {
  const { paths, hashes, since, startedAt } = work;
  const flags = ['--walk-reflogs', '--no-show-signature', `--max-count=${LATEST_MOVES}`, '--format=%H %ct %gs'];
  const reflog = state.head ? await git(state.root, ['log', ...flags, 'HEAD', '--']) : '';
  // A quiet commit prints no hash, and a rebase gives it another.
  const made = [...reflog.matchAll(COMMITTED)].flatMap(([, hash = '', seconds]) =>
    Number(seconds) >= Math.floor(startedAt / 1000) ? hash : [],
  );
  const ours = [...hashes, ...made, ...(await madeQuietly(state.root, work))];
  return {
    ignored: await ignoredAmong(state.root, paths),
    stashes: await stashesSince(state.root, since),
    commits: state.hasRemote ? await onOtherBranches(state, ours) : [],
    stranded: [...(await leftDetached(state, ours, reflog)), ...(await leftInWorktrees(state, work, reflog))],
  };
}

/** This tree's reflog does not have what was committed in another worktree. */
async function madeQuietly(root: string, { quietSubjects, startedAt }: Work): Promise<string[]> {
  if (quietSubjects.length === 0 || startedAt === Infinity) return [];
  const recent = await commitsIn(root, [
    `--max-age=${Math.floor(startedAt / 1000)}`,
    '--branches',
    '--not',
    '--remotes',
  ]);
  return recent.flatMap(({ hash, subject }) => (quietSubjects.includes(subject) ? hash : []));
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

/** A branch whose upstream is unknown was squashed and deleted there, or pushed from a single-branch clone. */
async function mayBePushed(root: string, branch: string): Promise<boolean> {
  const succeeds = async (...args: string[]): Promise<boolean> => (await tryGit(root, args)).exitCode === 0;
  return (
    (await succeeds('config', `branch.${branch}.merge`)) &&
    !(await succeeds('rev-parse', '--verify', `${branch}@{upstream}`))
  );
}
