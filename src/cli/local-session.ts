import { existsSync } from 'node:fs';
import { projectOf } from '../store/project';
import type { OpenSession } from '../workflows/open';
import type { Call } from './command';
import { sessionOf } from './session-options';

/** A session whose folder is gone, or on another machine, gives its skills to the current folder's project. */
export async function localSessionOf(call: Call): Promise<OpenSession> {
  const session = await sessionOf(call);
  return existsSync(session.project.root) ? session : { ...session, project: projectOf(process.cwd()) };
}
