// PLACEHOLDER
import type { Item, Ledger } from '../ledger/ledger';

/** `summary` is a phrase for the report. `ledger` is the session's with the additions that their sources bear out. */
export type ModelReview =
  | { kind: 'off'; summary: string }
  | { kind: 'failed'; summary: string }
  | { kind: 'reviewed'; summary: string; ledger: Ledger; added: Item[]; doubts: string[] };

export async function reviewByModel(
  _session: { ledger: Ledger },
  _settings: object,
  _block: string,
  _signal?: AbortSignal,
): Promise<ModelReview> {
  return { kind: 'off', summary: 'checked by code only' };
}

export interface CommitDraft {
  message: string;
  files: string[];
  /** The newest subjects of the repository's log, for their style. */
  recentSubjects: string[];
}

/** The model's wording of a commit message, or the draft's own when there is no model or its wording is unfounded. */
export async function wordCommitMessage(
  _session: { ledger: Ledger },
  _settings: object,
  draft: CommitDraft,
  _signal?: AbortSignal,
): Promise<string> {
  return draft.message;
}
