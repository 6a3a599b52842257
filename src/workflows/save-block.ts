// PLACEHOLDER
import { DistillError } from '../errors';
import type { SyncOutcome } from '../git/outcome';
import type { Ledger } from '../ledger/ledger';
import type { Project } from '../store/project';
import type { Inventory } from './inventory';

export interface SaveRequest {
  session: { ledger: Ledger; project: Project };
  inventory: Inventory;
  outcomes?: SyncOutcome[];
  name?: string;
  note?: string;
  /** Keeps the block out of the shared folder, as when nobody saw the preview. */
  isPrivate?: boolean;
  /** The block that this same save stored a moment ago. It is corrected in place: no history, no lifted facts. */
  amends?: SavedBlock;
}

export interface SavedBlock {
  /** `entry/workstream`, which `distill resume` takes. */
  name: string;
  workstream: string;
  /** With its caret. */
  anchor: string;
  file: string;
  /** The state in one line. */
  state: string;
  text: string;
  /** The workstream that another session had saved to, when this save forked it. */
  forkedFrom?: string;
  lifted: number;
  /** The files written in the repository's shared folder. */
  sharedFiles: string[];
}

/** The store could not be written. `text` is the new block, to offer to the user. */
export class UnsavedBlock extends DistillError {
  constructor(
    message: string,
    readonly text: string,
  ) {
    super('failed', message);
  }
}

export function saveBlock(_request: SaveRequest): Promise<SavedBlock> {
  return Promise.reject(new Error('Not built yet.'));
}
