import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { redactKnown } from '../secrets/redact';
import { isInside } from '../store/files';
import { realPathOf } from '../store/project';
import { addsConflictMarkers } from './conflicts';
import { movesInto } from './moves';
import { tryGit } from './run';
import { MOST_SCANNED_COMMITS, secretsInChange, secretsInOutgoing, type CommittedSecret, type Secret } from './scan';
import type { PushTarget, RepositoryState } from './state';
import { objectOf, type Change } from './status';
import { LARGEST_READ_MB, readWorkingFile } from './working-file';

/** What a sync could do in one repository. Making it changes nothing. */
export interface RepositoryPlan {
  state: RepositoryState;
  files: PlannedFile[];
  /** Absent when no push is wanted, or there is nowhere to push to. */
  push?: { target: PushTarget; hold?: Hold; secrets: Secret[] };
  gate: string;
  /** A sentence on why nothing can be committed or pushed. */
  blocked?: string;
}

export interface PlannedFile extends Change {
  touched: boolean;
  hold?: Hold;
  secrets: Secret[];
  stamp: string;
}

/** Why something starts unticked, as a phrase. Only a secret, a conflict or a push that belongs elsewhere makes it unsafe to clear. */
export interface Hold {
  kind:
    | 'secret'
    | 'conflict'
    | 'large'
    | 'other-session'
    | 'nested'
    | 'name'
    | 'moved'
    | 'visited'
    | 'stale'
    | 'elsewhere';
  reason: string;
}

/** What the user agreed to in one repository. */
export interface Choice {
  root: string;
  files: string[];
  message: string;
  push: boolean;
}

export interface PlanOptions {
  push: boolean;
  gate: string;
  largeFileMb: number;
  /** The absolute paths that the session changed. */
  touched: ReadonlySet<string>;
  /** The files and folders that the session's `git mv` or `git rm` took off the disk, absolute or from the root. */
  removed?: readonly string[];
  /** The name of the other live session that edited an absolute path. */
  editedElsewhere: ReadonlyMap<string, string>;
  /** The session did no work of its own in this repository. */
  onlyVisited: boolean;
  /** The fingerprints of the secrets that the session named. */
  known: readonly string[];
  signal?: AbortSignal;
}

export const TOO_MANY_COMMITS = `more than ${MOST_SCANNED_COMMITS} commits are too many to scan for secrets`;
export const INDEX_LAGS =
  "The index lags behind an earlier save's commit, so a `git commit` would undo that one; a sync first brings it up.";
const MOST_CHANGES = 5000;
const CONFLICT: Hold = { kind: 'conflict', reason: 'still has conflict markers' };
const STALE: Hold = { kind: 'stale', reason: 'lacks the recorded commit; `git submodule update` may be due' };
const VISITED: Hold = { kind: 'visited', reason: 'the session did not work in this repository' };

export async function planRepository(found: RepositoryState, options: PlanOptions): Promise<RepositoryPlan> {
  const unpushed = found.unpushed.map(({ hash, subject }) => ({ hash, subject: redactKnown(subject, options.known) }));
  const state = { ...found, unpushed };
  const blocked = obstacle(state);
  const files: PlannedFile[] = [];
  for (const change of blocked ? [] : state.uncommitted) files.push(await planFile(state.root, change, options));
  await holdMoved(state.root, files);
  if (blocked && options.onlyVisited) return { state, files, gate: '' };
  const push = options.push && !blocked ? await planPush(state, options) : undefined;
  return { state, files, push, gate: options.gate, blocked };
}

/** Whether the user has anything to decide about this repository. */
export function offersWork({ state, files, push }: RepositoryPlan): boolean {
  if (files.length > 0) return true;
  if (!push || !state.head) return false;
  const { remote, branch, isNew } = push.target;
  // An upstream that is gone was merged and deleted, and only new commits bring it back.
  return state.ahead > 0 || (isNew && state.upstream !== `${remote}/${branch}`);
}

/** Equal for two plans only if the same choice would do the same in both. */
export function fingerprintOf(plans: RepositoryPlan[]): string {
  // The session may name a secret after the preview, and what was ticked until then was not ticked knowingly.
  const marksOf = (secrets: Secret[] = []): string[] => secrets.map(({ mark }) => mark);
  const facts = plans.map(({ state, files, push, gate, blocked }) => [
    [state.root, state.branch, state.head, push?.target, gate, blocked, ...marksOf(push?.secrets)],
    files.map(({ path, kind, stamp, secrets }) => [path, kind, stamp, ...marksOf(secrets)]),
  ]);
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex');
}

export function describeSecret({ kind, commit, path }: CommittedSecret): string {
  return `commit ${commit.slice(0, 7)} holds a secret (${kind}) in ${path ?? 'its message'}`;
}

function obstacle({
  branch,
  operation,
  uncommitted,
  ahead,
  gitFolder,
  indexLags,
}: RepositoryState): string | undefined {
  if (operation) return `A ${operation} is under way; finish or abort it first.`;
  if (uncommitted.some(({ kind }) => kind === 'conflicted')) return 'Some files have conflicts; resolve them first.';
  if (!branch && (uncommitted.length > 0 || ahead > 0)) return 'HEAD is detached; switch to a branch first.';
  if (uncommitted.length > MOST_CHANGES) {
    return `${uncommitted.length} files have changed, and a sync takes at most ${MOST_CHANGES}; ignore what is generated.`;
  }
  const misnamed = uncommitted.find((change) => change.staged !== 'no' && isMisnamed(change));
  if (misnamed) return `${misnamed.path} is staged, and its name is not UTF-8; commit or unstage it first.`;
  const lock = join(gitFolder, 'index.lock');
  if ((uncommitted.length > 0 || indexLags) && existsSync(lock))
    return `${lock} exists; if no git command is running, delete it.`;
  return undefined;
}

/** Git's output comes decoded, so such a name cannot be given back to it. */
function isMisnamed({ path }: Change): boolean {
  return path.includes('\ufffd');
}

/** Git cannot tell this from `git rm --cached` after an edit, where the changes are meant to stay local. */
async function isWrittenAnew(root: string, change: Change, { touched, removed }: PlanOptions): Promise<boolean> {
  const path = join(root, change.path);
  if (!change.isOnDisk || !touched.has(path)) return false;
  if (!removed?.some((old) => isInside(realPathOf(resolve(root, old)), path))) return false;
  return (await tryGit(root, ['hash-object', '--', change.path])).stdout.trim() !== objectOf(change);
}

async function planFile(root: string, found: Change, options: PlanOptions): Promise<PlannedFile> {
  const change: Change = (await isWrittenAnew(root, found, options))
    ? { ...found, kind: 'modified', staged: 'no' }
    : found;
  const { stamp, bytes, content } = await readWorkingFile(root, change.path);
  const isAdded = change.kind !== 'deleted';
  const secrets = content && isAdded ? await secretsInChange(root, change, content, options.known) : [];
  const path = join(root, change.path);
  const hold =
    holdOf(change, secrets, isAdded ? bytes / 2 ** 20 : 0, options.editedElsewhere.get(path), options) ??
    (content && isAdded && (await addsConflictMarkers(root, change, content)) ? CONFLICT : undefined) ??
    ((await isStale(path, change)) ? STALE : undefined);
  return { ...change, touched: options.touched.has(path), hold, secrets, stamp };
}

/** A pull moves a submodule's pointer and not its checkout, so to commit that as it is would undo what was pulled. */
async function isStale(folder: string, change: Change): Promise<boolean> {
  const { repository, kind, staged } = change;
  if (repository !== 'submodule' || kind !== 'modified' || staged !== 'no') return false;
  if (!existsSync(join(folder, '.git'))) return false;
  return (await tryGit(folder, ['merge-base', '--is-ancestor', objectOf(change), 'HEAD'])).exitCode !== 0;
}

/** Half a move would take the file off the branch. */
async function holdMoved(root: string, files: PlannedFile[]): Promise<void> {
  const deleted = files.filter(({ kind, hold }) => kind === 'deleted' && !hold);
  const held = files.filter(({ kind, hold }) => kind !== 'deleted' && hold);
  const moves = await movesInto(root, deleted, held);
  for (const file of deleted) {
    const path = moves.get(file.path);
    if (path) file.hold = { kind: 'moved', reason: `seems to have moved to ${path}` };
  }
}

function holdOf(
  change: Change,
  [secret]: Secret[],
  megabytes: number,
  otherSession: string | undefined,
  options: PlanOptions,
): Hold | undefined {
  if (options.onlyVisited) return secret ? { ...VISITED, reason: `holds a secret (${secret.kind})` } : VISITED;
  if (secret) return { kind: 'secret', reason: `holds a secret (${secret.kind})` };
  if (isMisnamed(change)) return { kind: 'name', reason: 'its name is not UTF-8' };
  if (change.repository === 'nested') return { kind: 'nested', reason: 'a repository of its own' };
  if (megabytes > Math.min(options.largeFileMb, LARGEST_READ_MB)) {
    return { kind: 'large', reason: `very large (${megabytes.toFixed(1)} MB)` };
  }
  return otherSession
    ? { kind: 'other-session', reason: `edited by another live session (${otherSession})` }
    : undefined;
}

async function planPush(state: RepositoryState, options: PlanOptions): Promise<RepositoryPlan['push']> {
  const { root, head, target } = state;
  if (!target) return undefined;
  if (options.onlyVisited) return { target, hold: VISITED, secrets: [] };
  const secrets = head ? await secretsInOutgoing(root, target.remote, options.known, options.signal) : [];
  if (!secrets) return { target, hold: { kind: 'secret', reason: TOO_MANY_COMMITS }, secrets: [] };
  if (secrets[0]) return { target, hold: { kind: 'secret', reason: describeSecret(secrets[0]) }, secrets };
  const reason = `${target.overruledBy} sends this branch elsewhere; push it yourself, and give --no-push`;
  return { target, hold: target.overruledBy ? { kind: 'elsewhere', reason } : undefined, secrets };
}
