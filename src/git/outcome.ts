import type { CommitSummary, RepositoryState } from './state';

/** What a sync did in one repository. */
export interface SyncOutcome {
  root: string;
  /** The commit that the sync made. */
  commit?: CommitSummary;
  /** Set only once the remote has confirmed `hash`. */
  pushed?: { remote: string; branch: string; hash: string };
  /** Changed files that were not committed, each with the reason as a phrase. */
  leftOut: { path: string; reason: string }[];
  /** Each makes it unsafe to clear. */
  problems: Problem[];
  /** Sentences on what is harmless but worth knowing, such as that there is no remote. */
  notes: string[];
  /** The state after the sync. Absent where git could not or may not be run. */
  state?: RepositoryState;
}

export interface Problem {
  kind:
    | 'declined'
    | 'unasked'
    | 'untrusted'
    | 'cancelled'
    | 'blocked'
    | 'secret'
    | 'conflict'
    | 'gate'
    | 'commit'
    | 'push';
  /** Redacted, on one line. */
  message: string;
}
