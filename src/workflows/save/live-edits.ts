import { activeAmong } from '../../sessions/choose';
import { log } from '../../store/log';
import { findSessions, openSession, type OpenSession } from '../open';
import { changedPaths } from './repositories';

/** The name of the other live session that edited each path in these repositories. */
export async function editsOfLiveSessions({ ledger }: OpenSession, roots: string[]): Promise<Map<string, string>> {
  const edits = new Map<string, string>();
  if (roots.length === 0) return edits;
  // A session that this one resumed wrote a moment ago, yet its work is now this one's.
  const inherited = [...ledger.files, ...ledger.requests, ...ledger.rules].map(({ source }) => source.session);
  const ours = new Set([ledger.session.id, ledger.session.parent, ...inherited]);
  for (const found of await activeAmong(await findSessions({ folders: roots }))) {
    if (ours.has(found.id)) continue;
    try {
      const other = await openSession(found);
      const files = other.ledger.files.filter(({ source }) => !ours.has(source.session));
      for (const path of changedPaths(files).keys()) edits.set(path, `${other.agent.name} ${found.id.slice(0, 8)}`);
    } catch (error) {
      await log(`The edits of session ${found.id} are unknown`, error);
    }
  }
  return edits;
}
