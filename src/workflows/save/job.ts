import type { Choice } from '../../git/plan';
import type { Preview } from '../../git/preview';
import type { Settings } from '../../store/settings';
import type { OpenSession } from '../open';

/** One Save Session or Wrap Up, as either front asks for it. */
export interface SaveJob {
  kind: 'save' | 'wrap-up';
  session: OpenSession;
  settings: Settings;
  sync: Settings['save.sync'];
  consent: Consent;
  name?: string;
  note?: string;
  /** The commit message, in place of a drafted one. */
  message?: string;
  /** Stops the sync and the model. The block is still saved. */
  signal?: AbortSignal;
  progress(message: string): void;
}

export type Consent =
  /** For whatever starts ticked. */
  | { kind: 'given' }
  /** `ask` resolves to undefined when the user declines. */
  | { kind: 'ask'; ask(preview: Preview, isAgain: boolean): Promise<Choice[] | undefined> }
  /** For a preview that was shown earlier, if it still holds. */
  | { kind: 'plan'; fingerprint: string; choices: Choice[] }
  /** `reason` is a sentence on how to give it. `wasMeant` is set when the caller tried to. */
  | { kind: 'none'; reason: string; wasMeant: boolean };
