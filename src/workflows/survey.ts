import { DistillError } from '../errors';
import { OBSERVED_SESSIONS, observe, observedAt } from '../skills/evidence/observe';
import type { Library } from '../skills/places';
import { log } from '../store/log';
import { findSessions, openSession } from './open';

/** Reads the project's newest sessions that have changed, for skill loads and for evidence. It proposes nothing. */
export async function survey(library: Library): Promise<void> {
  const sessions = await findSessions({ folders: [library.project.root] });
  const newest = sessions.toSorted((one, other) => other.modifiedAt - one.modifiedAt).slice(0, OBSERVED_SESSIONS);
  for (const found of newest.toReversed()) {
    if (observedAt(library, found) > found.modifiedAt) continue;
    try {
      const { ledger, project } = await openSession(found);
      if (project.folder === library.project.folder) await observe(library, ledger);
    } catch (error) {
      if (!(error instanceof DistillError)) throw error;
      await log(`Skill loads were not counted in ${found.path}`, error);
    }
  }
}
