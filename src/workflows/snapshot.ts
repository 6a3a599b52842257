// PLACEHOLDER
import type { Ledger } from '../ledger/ledger';
import type { Project } from '../store/project';

/** Replaces the session's private snapshot. False when there is no new work since the last one. */
export function takeSnapshot(_session: { ledger: Ledger; project: Project }): Promise<boolean> {
  return Promise.resolve(false);
}
