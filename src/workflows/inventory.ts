import type { RepositoryState } from '../git/state';
import type { Item, Process, Question, Scheduler } from '../ledger/ledger';

/** What a session leaves behind outside its transcript. */
export interface Inventory {
  /** Every repository that the session touched, as it stands after the sync. The session's own comes first. */
  repositories: RepositoryState[];
  /** Repositories whose state is unknown, each with the reason as a sentence. */
  unread: { root: string; reason: string }[];
  assets: Asset[];
  /** Without those whose process id is gone. `alive` is absent where the transcript gives no process id. */
  processes: (Process & { alive?: true; pickUp?: string })[];
  schedulers: Scheduler[];
  questions: Question[];
  logins: Item[];
}

/** A scratch file or folder, with where its private copy is or, as a phrase, why there is none. */
export type Asset = { path: string; bytes: number } & ({ copy: string } | { copy?: undefined; skipped: string });
