import { DistillError } from '../errors';
import { git } from './run';
import type { PushTarget, RepositoryState } from './state';

const ANSWER_SECONDS = 45;
const PUSH_SILENCE_SECONDS = 30 * 60;

/** Pushes the branch, and then asks the remote whether it has `hash` there. */
export async function pushBranch(
  { root, branch, upstream }: RepositoryState,
  target: PushTarget,
  hash: string,
  signal?: AbortSignal,
): Promise<void> {
  const reference = `refs/heads/${target.branch}`;
  const address = (await git(root, ['remote', 'get-url', '--push', '--', target.remote])).trim();
  const remoteTip = async (): Promise<string | undefined> => {
    const listed = await git(root, ['ls-remote', '--', address, reference], { signal, silenceSeconds: ANSWER_SECONDS });
    return listed
      .split('\n')
      .find((line) => line.endsWith(`\t${reference}`))
      ?.split('\t')[0];
  };
  // A pre-push hook may be silent for long, so a remote that does not answer is found out by a quick question.
  await remoteTip();
  // Only the commits up to `hash` were previewed and scanned.
  if ((await git(root, ['rev-parse', '--verify', `refs/heads/${branch}`])).trim() !== hash) {
    throw new DistillError('conflict', `${branch} changed after the preview; run this again to see it anew.`);
  }
  const needsUpstream = !upstream || (target.isNew && upstream.startsWith(`${target.remote}/`));
  const flags = ['--no-follow-tags', '--recurse-submodules=check', ...(needsUpstream ? ['--set-upstream'] : [])];
  await git(root, ['push', ...flags, '--', target.remote, `refs/heads/${branch}:${reference}`], {
    signal,
    silenceSeconds: PUSH_SILENCE_SECONDS,
  });
  const tip = await remoteTip();
  if (tip === hash) return;
  const found = tip ? `is at ${tip.slice(0, 7)}` : 'does not exist';
  throw new DistillError(
    'failed',
    `afterwards ${target.remote}/${target.branch} ${found}, so ${hash.slice(0, 7)} is not confirmed.`,
  );
}
