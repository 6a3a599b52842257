import { redact } from '../secrets/redact';
import { git, tryGit } from './run';
import { commitsIn, type CommitSummary, type RepositoryState } from './state';

/** The commits that a session may have made on a detached HEAD. */
export interface DetachedWork {
  detached: string[];
  /** Whether it added a worktree that may have been detached. */
  mayDetach: boolean;
  /** Of the commits whose hash it never printed, wherever they were made. */
  quietSubjects: string[];
  /** When the latest of its sessions began. */
  startedAt: number;
}

interface Commit extends CommitSummary {
  parents: string;
  authored: number;
  committed: number;
}

const MOVE = /^(\w+) \d+ (?:checkout: moving from (\S+))?/gm;
/** Every ref and this tree's HEAD. Another worktree's HEAD holds a commit only until that is removed. */
const KEPT = ['--single-worktree', '--all'];
const COMPARED_COMMITS = 5000;

/** Those of `hashes` that this tree's HEAD left behind, by its reflog. */
export async function leftDetached(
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
  const commits = await commitsIn(root, ['--ignore-missing', ...tips, '--not', '--all']);
  return unpicked(
    root,
    commits.filter(({ hash }) => !onBranch.has(hash) && hashes.some((ours) => hash.startsWith(ours))),
  );
}

/** A worktree's reflog goes with it, so only the session tells what was committed there. */
export async function leftInWorktrees(
  { root }: RepositoryState,
  work: DetachedWork,
  reflog: string,
): Promise<CommitSummary[]> {
  const hashes = work.detached.filter((hash) => !reflog.includes(hash));
  const unseen = work.quietSubjects.filter((subject) => work.mayDetach && !reflog.includes(`: ${subject}\n`));
  if (hashes.length + unseen.length === 0) return [];
  const kept = await commitsFrom(root, [], [`--max-count=${COMPARED_COMMITS}`, ...KEPT]);
  const isRecent = ({ committed }: Commit): boolean => committed >= Math.floor(work.startedAt / 1000);
  const subjects = unseen.filter((subject) => !kept.some((one) => one.subject === subject && isRecent(one)));
  const tips = [...hashes, ...(subjects.length > 0 ? await looseTips(root) : [])];
  const isOurs = (one: Commit): boolean =>
    hashes.some((hash) => one.hash.startsWith(hash)) || (subjects.includes(one.subject) && isRecent(one));
  const commits = tips.length > 0 ? await commitsFrom(root, tips, ['--not', ...KEPT]) : [];
  return unpicked(
    root,
    commits.filter((one) => isOurs(one) && !kept.some((other) => isRewriteOf(one, other))),
  );
}

/** The worktrees' HEADs and the commits that nothing leads to. It walks every object, so it is the last resort. */
async function looseTips(root: string): Promise<string[]> {
  const worktrees = await git(root, ['worktree', 'list', '--porcelain']);
  const { stdout } = await tryGit(root, ['fsck', '--connectivity-only', '--dangling', '--no-progress']);
  return (worktrees + stdout).match(/(?<=^HEAD | commit )[\da-f]{40,64}$/gm) ?? [];
}

/** An amendment and a rebase keep the author's time. */
function isRewriteOf(old: Commit, { authored, committed, subject, parents }: Commit): boolean {
  return authored === old.authored && (subject === old.subject || (parents === old.parents && committed > authored));
}

async function commitsFrom(root: string, tips: string[], selection: string[]): Promise<Commit[]> {
  const flags = ['--no-show-signature', '--format=%H,%P,%at,%ct,%s', '--ignore-missing', '--stdin'];
  const log = await git(root, ['log', ...flags, ...selection, '--'], { input: `${tips.join('\n')}\n` });
  return [...log.matchAll(/^(\w+),([\w ]*),(\d+),(\d+),(.*)$/gm)].map(
    ([, hash = '', parents = '', authored, committed, subject = '']) => ({
      hash,
      subject,
      parents,
      authored: Number(authored),
      committed: Number(committed),
    }),
  );
}

async function unpicked(root: string, commits: CommitSummary[]): Promise<CommitSummary[]> {
  const stranded: CommitSummary[] = [];
  for (const { hash, subject } of commits) {
    const isPicked = (await tryGit(root, ['cherry', 'HEAD', hash, `${hash}^`])).stdout.startsWith('-');
    if (!isPicked) stranded.push({ hash, subject: redact(subject) });
  }
  return stranded;
}
