// PLACEHOLDER
import type { SavedBlock, SaveRequest } from './save-block';

export interface BlockReview {
  block: SavedBlock;
  /** Sentences on what was wrong and is now put right. */
  corrections: string[];
  /** Sentences on what only a person can put right. */
  flags: string[];
}

/** Reads the stored block back, checks it, stores it again if it needs correcting, and confirms the manifest. */
export function reviewBlock(_request: SaveRequest, block: SavedBlock): Promise<BlockReview> {
  return Promise.resolve({ block, corrections: [], flags: [] });
}
