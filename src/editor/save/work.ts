import type { Choice } from '../../git/plan';
import type { Preview } from '../../git/preview';
import { tryGit } from '../../git/run';
import { chosenModel, modelFor } from '../../models/choose';
import { consentTo } from '../../models/consent';
import type { Settings } from '../../store/settings';
import { pointMemories } from '../../workflows/point';
import { saveSession } from '../../workflows/save';
import type { SavedBlock } from '../../workflows/save-block';
import type { Consent, SaveJob } from '../../workflows/save/job';
import type { Report } from '../../workflows/save/report';
import type { Address } from '../sessions/watched';
import { openAt } from '../sessions/work';
import { asking } from '../worker/asking';

export type Ask = (preview: Preview, isAgain: boolean) => Promise<Choice[] | undefined>;

/** `consent` is the function that asks for it, or what the caller has settled. */
export async function save(
  address: Address,
  job: Omit<SaveJob, 'session' | 'consent' | 'signal' | 'progress'>,
  consent: Ask | Exclude<Consent, { kind: 'ask' }>,
  progress: SaveJob['progress'],
  signal: AbortSignal,
): Promise<Report> {
  const session = await openAt(address);
  const given: Consent = typeof consent === 'function' ? { kind: 'ask', ask: consent } : consent;
  return asking.run('not', () => saveSession({ ...job, session, consent: given, progress, signal }));
}

export async function offerModel(address: Address, settings: Settings): Promise<void> {
  if (chosenModel(settings) || (await consentTo('model')) !== 'not asked') return;
  const session = await openAt(address);
  await asking.run('waiting', () => modelFor(session, settings));
}

export async function offerPointers(address: Address, settings: Settings, block: SavedBlock): Promise<void> {
  if ((await consentTo('pointers')) !== 'not asked') return;
  const session = await openAt(address);
  const { anchor, workstream, file: path, state } = block;
  await asking.run('waiting', () => pointMemories(session, settings, { anchor, workstream, path, state }));
}

export async function committedText(root: string, path: string): Promise<string> {
  return (await tryGit(root, ['cat-file', 'blob', `HEAD:${path}`])).stdout;
}
