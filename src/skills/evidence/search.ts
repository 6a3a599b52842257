import type { Proposal } from '../inbox';
import type { Observation } from './observe';

/** What code has to go on when it looks for something worth a skill. */
export interface Search {
  current: Observation;
  /** The project's sessions, the current one included. */
  all: Observation[];
  projectName: string;
  /** Proposals that are waiting, accepted or rejected. */
  known: Proposal[];
  /** The skills that exist or were archived. */
  skills: { body: string }[];
  /** The words of each line of those skills. */
  lines: () => Set<string>[];
}
