import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { redact } from '../secrets/redact';
import type { Aside } from './aside';
import { statusOnceCaughtUp } from './index-copy';
import { git, tryGit } from './run';
import { readStatus, type Change } from './status';

export interface RepositoryState {
  /** The top of the working tree, absolute. */
  root: string;
  gitFolder: string;
  /** Absent when HEAD is detached. */
  branch?: string;
  /** The full hash; absent before the first commit. */
  head?: string;
  /** Such as `origin/main`. */
  upstream?: string;
  hasRemote: boolean;
  /** Where a push goes. Absent without a remote or a branch. */
  target?: PushTarget;
  operation?: (typeof OPERATION_MARKS)[number][1];
  uncommitted: Change[];
  /** The index is behind an earlier sync's commit, and `uncommitted` is what will be left once it has caught up. */
  indexLags?: true;
  /** The newest 50 of `ahead`, newest first. Without a remote, only those that no branch or tag holds. */
  unpushed: CommitSummary[];
  ahead: number;
  /** As of the last fetch. */
  behind: number;
  /** Set by a save, which knows the session's work. */
  aside?: Aside;
}

export interface PushTarget {
  remote: string;
  branch: string;
  /** The remote had no such branch at the last fetch. */
  isNew: boolean;
  isDefault: boolean;
  /** The setting by which `git push` goes elsewhere: to a bare address, or to another ref such as Gerrit's. */
  overruledBy?: string;
}

export interface CommitSummary {
  /** The full hash. */
  hash: string;
  subject: string;
}

const LISTED_COMMITS = 50;
const OPERATION_MARKS = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply/applying', 'git am'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
  ['sequencer/todo', 'cherry-pick or revert'],
] as const;

/**
 * The state of the repository that holds `folder`, or undefined outside one. It never uses the network.
 * `submodules` are paths whose changes count even where git is set to pass over them.
 */
export async function repositoryState(folder: string, submodules: string[] = []): Promise<RepositoryState | undefined> {
  const root = repositoryRoot(folder);
  if (!root) return undefined;
  const [found, gitFolderLine, configuration] = await Promise.all([
    readStatus(root, submodules),
    git(root, ['rev-parse', '--absolute-git-dir']),
    readConfiguration(root),
  ]);
  const gitFolder = resolve(gitFolderLine.replace(/\n$/, ''));
  const caughtUp = await statusOnceCaughtUp({ root, gitFolder, head: found.head }, submodules);
  const status = caughtUp ?? found;
  const remotes = [...configuration.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const target = status.branch ? await pushTarget(root, status.branch, remotes, configuration) : undefined;
  const pushed = target && !target.isNew ? `refs/remotes/${target.remote}/${target.branch}` : '--remotes';
  const kept = remotes.length > 0 ? [pushed] : ['--branches', '--tags'];
  const unpushed = status.head ? await commitsIn(root, ['HEAD', '--not', ...kept]) : [];
  return {
    root,
    gitFolder,
    branch: status.branch,
    head: status.head,
    upstream: status.upstream,
    hasRemote: remotes.length > 0,
    target,
    operation: OPERATION_MARKS.find(([mark]) => existsSync(join(gitFolder, mark)))?.[1],
    uncommitted: status.changes,
    ...(caughtUp && { indexLags: true }),
    unpushed: unpushed.slice(0, LISTED_COMMITS).map(({ hash, subject }) => ({ hash, subject: redact(subject) })),
    ahead: unpushed.length,
    behind: status.behind,
  };
}

/** The working tree that holds a path, which need not exist any more. It runs no git. */
export function repositoryRoot(path: string): string | undefined {
  for (let folder = resolve(path); ; folder = dirname(folder)) {
    // Some sandboxes leave an empty `.git` folder behind, which git itself passes over.
    const marker = join(folder, '.git');
    const isRoot = existsSync(join(marker, 'HEAD')) || (existsSync(marker) && statSync(marker).isFile());
    if (isRoot) return realpathSync.native(folder);
    if (dirname(folder) === folder) return undefined;
  }
}

/** Whether a ref or a HEAD leads to this full or short hash. Git keeps an amended commit's object for weeks. */
export async function hasCommit(root: string, hash: string): Promise<boolean> {
  if (!/^[0-9a-f]{4,64}$/i.test(hash)) return false;
  if ((await tryGit(root, ['rev-parse', '--verify', `${hash}^{commit}`])).exitCode !== 0) return false;
  return (await tryGit(root, ['rev-list', '--max-count=1', hash, '--not', '--all', '--'])).stdout === '';
}

/** The commits that `git log` selects, newest first. Subjects are not redacted. */
export async function commitsIn(root: string, selection: string[]): Promise<CommitSummary[]> {
  const log = await git(root, ['log', '--no-show-signature', '-z', '--format=%H %s', ...selection, '--']);
  return log
    .split('\0')
    .filter(Boolean)
    .map((line) => ({ hash: line.slice(0, line.indexOf(' ')), subject: line.slice(line.indexOf(' ') + 1) }));
}

async function readConfiguration(root: string): Promise<Map<string, string>> {
  const entries = (await git(root, ['config', '--list', '-z'])).split('\0').map((entry) => entry.split('\n'));
  return new Map(entries.map(([key = '', value = '']) => [key, value]));
}

async function pushTarget(
  root: string,
  local: string,
  remotes: string[],
  configuration: Map<string, string>,
): Promise<PushTarget | undefined> {
  const tracked = configuration.get(`branch.${local}.remote`);
  const settings = [`branch.${local}.pushremote`, 'remote.pushdefault', `branch.${local}.remote`];
  // A dot is this repository, where a branch tracks a local one.
  const preferred = settings.map((key) => configuration.get(key)).map((name) => (name === '.' ? undefined : name));
  const remote = [...preferred, 'origin', ...remotes].find((name) => name && remotes.includes(name));
  if (!remote) return undefined;
  // A branch made from origin/main tracks main, yet git pushes it there only under this setting.
  const followsUpstream = configuration.get('push.default') === 'upstream' && remote === tracked;
  const merge = configuration.get(`branch.${local}.merge`)?.replace('refs/heads/', '');
  const branch = followsUpstream && merge ? merge : local;
  const [reference, remoteHead] = [`refs/remotes/${remote}/${branch}`, `refs/remotes/${remote}/HEAD`];
  const known = await git(root, ['for-each-ref', '--format=%(refname) %(symref)', reference, remoteHead]);
  const links = new Map(known.split('\n').map((line) => [line.split(' ')[0], line.split(' ')[1]]));
  const usualDefaults = ['main', 'master', configuration.get('init.defaultbranch')];
  const isDefault = links.get(remoteHead) ? links.get(remoteHead) === reference : usualDefaults.includes(branch);
  const first = preferred.findIndex(Boolean);
  const [from, to = from] =
    configuration
      .get(`remote.${remote}.push`)
      ?.replace(/^\+|refs\/heads\//g, '')
      .split(':') ?? [];
  const isRenamed = from !== to && to !== branch && ['HEAD', '*', local].includes(from ?? '');
  const overruledBy = preferred[first] === remote || first < 0 ? isRenamed && `remote.${remote}.push` : settings[first];
  return { remote, branch, isNew: !links.has(reference), isDefault, ...(overruledBy && { overruledBy }) };
}
