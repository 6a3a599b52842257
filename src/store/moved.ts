import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DistillError } from '../errors';
import { namesIn } from './files';
import type { Project } from './project';
import { readSave, saveIds, type SaveRecord } from './records';

const MOST_PROJECTS = 200;

/**
 * A project's store goes by its path, so a project that was moved or renamed starts with an empty one. This finds the
 * store of a repository that is gone and whose saved commit `hasCommit` knows.
 */
export async function storeLeftBehind(
  project: Project,
  hasCommit: (hash: string) => Promise<boolean>,
): Promise<{ root: string; folder: string } | undefined> {
  const parent = dirname(project.folder);
  for (const name of (await namesIn(parent)).slice(0, MOST_PROJECTS)) {
    const other = { ...project, folder: join(parent, name) };
    const [repository] = (await anySaveOf(other))?.surroundings.repositories ?? [];
    if (!repository?.head || existsSync(repository.root)) continue;
    if (await hasCommit(repository.head)) return { root: repository.root, folder: other.folder };
  }
  return undefined;
}

/** Another project's damaged record is for that project to report. */
async function anySaveOf(project: Project): Promise<SaveRecord | undefined> {
  try {
    const [id] = await saveIds(project);
    return id === undefined ? undefined : await readSave(project, id);
  } catch (error) {
    if (error instanceof DistillError) return undefined;
    throw error;
  }
}
