import type { Choice } from '../../git/plan';
import type { Preview } from '../../git/preview';
import { tryGit } from '../../git/run';
import { saveSession } from '../../workflows/save';
import type { Consent, SaveJob } from '../../workflows/save/job';
import type { Report } from '../../workflows/save/report';
import type { Address } from '../sessions/watched';
import { openAt } from '../sessions/work';

export type Ask = (preview: Preview, isAgain: boolean) => Promise<Choice[] | undefined>;

/** `consent` is the function that asks for it, or what the caller has settled. */
export async function save(
  address: Address,
  job: Omit<SaveJob, 'session' | 'consent' | 'signal' | 'progress'>,
  consent: Ask | Exclude<Consent, { kind: 'ask' }>,
  progress: SaveJob['progress'],
  signal: AbortSignal,
): Promise<Report> {
  return saveSession({
    ...job,
    session: await openAt(address),
    consent: typeof consent === 'function' ? { kind: 'ask', ask: consent } : consent,
    progress,
    signal,
  });
}

export async function committedText(root: string, path: string): Promise<string> {
  return (await tryGit(root, ['cat-file', 'blob', `HEAD:${path}`])).stdout;
}
