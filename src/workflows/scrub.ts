import { DistillError } from '../errors';
import { cachedBytes, cacheFileOf } from '../sessions/cache-file';
import { digestOf } from '../sessions/digest';
import { listEntries } from '../store/blocks';
import { writePrivate } from '../store/files';
import { versionFiles } from '../store/history';
import { log } from '../store/log';
import { saveIds } from '../store/records';
import { scrubEntry, scrubVersion } from '../store/scrub/blocks';
import { scrubSave, scrubSnapshot } from '../store/scrub/ledgers';
import { scopeOf } from '../store/scrub/scope';
import { snapshotIds } from '../store/snapshots';
import type { OpenSession } from './open';

export type ScrubbingSession = Pick<OpenSession, 'ledger' | 'project' | 'known'>;

/**
 * Takes the session's secrets out of what was stored before it named them. Only a save, which the user asked for, may
 * change the repository's shelf. Call it under the store's lock.
 */
export async function scrubStore(
  { ledger, project, known = [] }: ScrubbingSession,
  occasion: 'save' | 'snapshot',
): Promise<void> {
  if (known.length === 0) return;
  const scope = scopeOf(ledger, project, known);
  let [hasFound, hasFailed] = [false, false];
  // One damaged file must neither stop a save nor leave the secret in the others.
  const skip = async (error: unknown): Promise<false> => {
    if (!(error instanceof DistillError)) throw error;
    hasFailed = true;
    await log('A stored file could not be cleared of secrets', error);
    return false;
  };
  for (const entry of await listEntries(project)) {
    if (entry.shelf.isShared && occasion !== 'save') continue;
    if (await scrubEntry(scope, entry).catch(skip)) hasFound = true;
  }

  // The rest is far larger and nobody edits it, so it is read once for each set of secrets.
  const markFile = cacheFileOf({ path: project.folder, key: ledger.session.id }, 'scrubbed');
  const mark = digestOf(...known);
  if (!hasFound && cachedBytes(markFile)?.toString() === mark) return;
  for (const path of (await versionFiles(project)).flat()) await scrubVersion(scope, path).catch(skip);
  for (const id of await saveIds(project)) await scrubSave(scope, id).catch(skip);
  for (const id of await snapshotIds(project)) await scrubSnapshot(scope, id).catch(skip);
  if (!hasFailed) await writePrivate(markFile, mark).catch(skip);
}
