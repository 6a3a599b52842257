import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { listBlocks, recordOf } from '../../store/blocks';
import { originsOf } from '../../store/inheritance';
import type { Project } from '../../store/project';
import { searcherOf, type Hit } from '../../store/search';
import { shelvesOf } from '../../store/shelves';
import type { Address } from '../sessions/watched';
import { openAt } from '../sessions/work';

export { approveLines, rebuildManifests, restorableBlocks, restoreVersions } from '../../workflows/curate';
export { resumeText } from '../../workflows/resume';
export * from './curating';
export { listedBlocks, listedSnapshots, listEntry, listStore } from './listing';

/** The newest block of a session's branch, unless the session was resumed from one already. */
export async function blockToOffer(address: Address): Promise<{ name: string; workstream: string } | undefined> {
  const { ledger, project } = await openAt(address);
  const blocks = await listBlocks(project);
  if ((await originsOf(ledger, project, blocks)).length > 0) return undefined;
  for (const block of blocks) {
    const record = await recordOf(project, block);
    const branch = record?.surroundings.repositories[0]?.branch ?? record?.session.branch;
    if (branch === ledger.session.branch) return { name: block.name, workstream: block.workstream };
  }
  return undefined;
}

export async function search(project: Project, query: string): Promise<Hit[]> {
  return (await searcherOf(project))(query);
}

/** Reads the stores once. `next` takes each project's hits, and gives the next query, or undefined to end. */
export async function searchAsTyped(
  projects: Project[],
  limit: number,
  next: (hits: Hit[][]) => Promise<string | undefined>,
): Promise<void> {
  const searchers = await Promise.all(projects.map(searcherOf));
  const hitsFor = (query: string): Hit[][] => searchers.map((find) => find(query, limit));
  let query = await next([]);
  while (query !== undefined) query = await next(hitsFor(query));
}

/** Glob patterns by folder. One that does not exist yet is noticed only by slow polling, so the private ones are made. */
export async function storePatterns(project: Project): Promise<[folder: string, pattern: string][]> {
  const folders = ['knowledge', 'snapshots'].map((name) => join(project.folder, name));
  for (const folder of folders) await mkdir(folder, { recursive: true, mode: 0o700 });
  const [, shared] = await shelvesOf(project);
  const patterns = new Map(folders.map((folder) => [folder, '*.{md,json}'])).set(project.folder, 'approved.json');
  return [...(shared ? patterns.set(shared.folder, '**') : patterns)];
}
