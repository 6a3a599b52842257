import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf, type Project } from '../store/project';
import type { Call } from './command';

/** This folder's project. Above a project, where nothing is saved, it is that of the session which `save` would take. */
export async function storedProject(call: Call): Promise<Project> {
  const here = projectOf(process.cwd());
  if (existsSync(join(here.root, '.git')) || holdsSaves(here)) return here;
  const { findSessions } = await import('../sessions/find');
  const [newest] = await findSessions({ folders: [here.root] });
  const below = newest?.cwd === undefined ? undefined : projectOf(newest.cwd);
  if (!below || !holdsSaves(below)) return here;
  call.say(`Using ${below.root}, where the newest session below this folder ran.`);
  return below;
}

function holdsSaves({ folder }: Project): boolean {
  return ['saves', 'knowledge', 'snapshots'].some((name) => existsSync(join(folder, name)));
}
