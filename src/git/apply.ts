import { DistillError, messageOf } from '../errors';
import { oneLine } from '../ledger/text';
import { redact } from '../secrets/redact';
import { commitPaths } from './commit';
import { runGate } from './gate';
import { catchUp } from './index-copy';
import type { Problem, SyncOutcome } from './outcome';
import {
  describeSecret,
  offersWork,
  TOO_MANY_COMMITS,
  type Choice,
  type PlannedFile,
  type RepositoryPlan,
} from './plan';
import { pushBranch } from './push';
import { secretsInOutgoing } from './scan';
import { repositoryState, type RepositoryState } from './state';
import { readWorkingFile } from './working-file';

export interface ApplyOptions {
  /** The fingerprints of the secrets that the session named. */
  known: readonly string[];
  signal?: AbortSignal;
  progress(message: string): void;
}

type Stage = Extract<Problem['kind'], 'gate' | 'commit' | 'secret' | 'push'>;

const UNTICKED = 'unticked in the preview';
const NAMED_FILES = 5;
const OPENINGS: Record<Stage, string> = {
  gate: 'The gate failed',
  commit: 'The commit failed',
  secret: 'The push was held back',
  push: 'The push failed',
};

/** Gate, commit, push and confirm, stopping at the first that fails. It never rejects: the outcome says what happened. */
export async function applyPlan(plan: RepositoryPlan, choice: Choice, options: ApplyOptions): Promise<SyncOutcome> {
  const { root } = plan.state;
  const { signal } = options;
  const ticked = new Set(choice.files);
  const files = plan.files.filter(({ path }) => ticked.has(path));
  let outcome = leftBehind(plan, choice);
  const push = choice.push ? plan.push : undefined;
  if (plan.blocked) return outcome;
  let stage: Stage = 'commit';
  try {
    await catchUp(plan.state);
    if (!offersWork({ ...plan, files, push })) return outcome;
    signal?.throwIfAborted();
    stage = 'gate';
    if (plan.gate.trim()) {
      options.progress('Running the gate');
      await runGate(root, plan.gate, signal);
    }
    stage = 'commit';
    const state = await unchangedState(plan, files);
    if (files.length > 0) {
      options.progress('Committing');
      const { commit, paths, lag } = await commitPaths(state, ticked, redact(choice.message), signal);
      const committed = new Set(paths);
      const added = plan.files.filter(({ path }) => committed.has(path) && !ticked.has(path));
      outcome = { ...leftBehind(plan, { ...choice, files: [...ticked, ...paths] }), commit };
      // The commit is made and can be pushed, so an index that cannot be written is only worth a note.
      if (lag) outcome.notes.push(`The index could not be written: ${lag}`);
      outcome.leftOut.push(...(await rewritten(root, files)));
      if (added.length > 0) return { ...outcome, problems: [...outcome.problems, addedByHook(added)] };
    }
    const hash = outcome.commit?.hash ?? state.head;
    if (!push || !hash) return outcome;
    stage = 'secret';
    // Scanned again, because a hook may have added to the commit. What the user ticked knowingly may go.
    const accepted = new Set([push, ...files].flatMap(({ secrets }) => secrets.map(({ mark }) => mark)));
    const outgoing = await secretsInOutgoing(root, push.target.remote, options.known, signal);
    const secret = outgoing?.find(({ mark }) => !accepted.has(mark));
    if (secret) throw new DistillError('failed', `${describeSecret(secret)}.`);
    if (!outgoing && push.hold?.reason !== TOO_MANY_COMMITS) throw new DistillError('failed', `${TOO_MANY_COMMITS}.`);
    stage = 'push';
    options.progress(`Pushing to ${push.target.remote}`);
    await pushBranch(state, push.target, hash, signal);
    outcome.pushed = { remote: push.target.remote, branch: push.target.branch, hash };
  } catch (error) {
    outcome.problems.push(
      signal?.aborted
        ? { kind: 'cancelled', message: 'The sync was cancelled.' }
        : { kind: stage, message: oneLine(redact(`${OPENINGS[stage]}: ${messageOf(error)}`)) },
    );
  }
  return outcome;
}

/** The outcome before anything is done: what the choice leaves out, and whether that is a problem. */
function leftBehind({ state, files, push, blocked }: RepositoryPlan, choice: Choice): SyncOutcome {
  const ticked = new Set(choice.files);
  const unticked = files.filter(({ path }) => !ticked.has(path));
  const problems: Problem[] = unticked.flatMap(({ path, hold }) =>
    hold?.kind === 'secret' || hold?.kind === 'conflict'
      ? {
          kind: hold.kind,
          message: oneLine(
            redact(
              `${path} was held back: it ${hold.reason}.${hold.kind === 'secret' ? ' Take that out, or have git ignore the file.' : ''}`,
            ),
          ),
        }
      : [],
  );
  if (blocked) problems.push({ kind: 'blocked', message: blocked });
  if (push && !choice.push && (state.ahead > 0 || ticked.size > 0)) {
    if (push.hold && push.hold.kind !== 'visited') {
      const kind = push.hold.kind === 'secret' ? 'secret' : 'push';
      problems.push({ kind, message: oneLine(redact(`${OPENINGS.secret}: ${push.hold.reason}.`)) });
    } else if (!push.hold) problems.push({ kind: 'declined', message: 'The push was declined.' });
  }
  const leftOut = unticked.map(({ path, hold }) => ({ path, reason: hold?.reason ?? UNTICKED }));
  return { root: state.root, leftOut, problems, notes: [] };
}

/** A gate can take minutes and can rewrite files, and only what was previewed may be committed. */
async function unchangedState(plan: RepositoryPlan, files: PlannedFile[]): Promise<RepositoryState> {
  const { root, head, branch } = plan.state;
  const changed = (what: string): Error =>
    new DistillError('conflict', `${what} changed after the preview; run this again to see it anew.`);
  const submodules = plan.files.filter(({ repository }) => repository === 'submodule').map(({ path }) => path);
  const state = await repositoryState(root, submodules);
  if (!state || state.head !== head || state.branch !== branch || state.operation) throw changed('HEAD');
  if (state.indexLags) throw changed('The index');
  for (const { path, stamp } of files) if ((await readWorkingFile(root, path)).stamp !== stamp) throw changed(path);
  const anew = new Map(files.filter(({ isOnDisk }) => isOnDisk).map((file) => [file.path, file]));
  return { ...state, uncommitted: state.uncommitted.map((change) => anew.get(change.path) ?? change) };
}

/** The ticked files that a formatter, say, has changed on disk since. */
async function rewritten(root: string, files: PlannedFile[]): Promise<SyncOutcome['leftOut']> {
  const found = [];
  for (const { path, stamp } of files) {
    if ((await readWorkingFile(root, path)).stamp !== stamp)
      found.push({ path, reason: 'changed again during the commit' });
  }
  return found;
}

function addedByHook(files: PlannedFile[]): Problem {
  const named = files.slice(0, NAMED_FILES).map(({ path, hold }) => `${path} (${hold?.reason ?? UNTICKED})`);
  const more = files.length > NAMED_FILES ? ` and ${files.length - NAMED_FILES} more` : '';
  const message = `A hook added ${named.join(', ')}${more} to the commit, which is not pushed; check it before you push.`;
  return { kind: 'commit', message: oneLine(redact(message)) };
}
