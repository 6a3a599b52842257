import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { Agent, Found, Scope } from '../agent';
import { foundAt, pathsIn } from '../discovery';
import { transcript } from './transcript';

export const cursor: Agent = {
  id: 'cursor',
  name: 'Cursor',
  formats: [transcript],
  roots: () => [projectsFolder()],
  find: findTranscripts,
  compactionPoint: () => undefined,
  caller: (env) => (env.CURSOR_AGENT ? {} : undefined),
  skillFolders: { project: ['.agents/skills', '.cursor/skills'], user: ['.agents/skills', '.cursor/skills'] },
};

function projectsFolder(): string {
  return join(homedir(), '.cursor/projects');
}

/** A transcript does not name its folder, and the slug cannot tell a sub-folder from a neighbour, so only the folder matches. */
async function findTranscripts({ folders }: Scope): Promise<Found[]> {
  const found: Found[] = [];
  for (const project of await pathsIn(projectsFolder())) {
    const cwd = folders?.find((folder) => isSlugOf(basename(project), folder));
    if (folders && !cwd) continue;
    for (const entry of await pathsIn(join(project, 'agent-transcripts'))) {
      const id = basename(entry, '.jsonl');
      const path = entry.endsWith('.jsonl') ? entry : join(entry, `${id}.jsonl`);
      found.push(...(await foundAt('cursor', path, { id, cwd })));
    }
  }
  return found;
}

/** A long slug is cut, and a short hash is added. */
function isSlugOf(slug: string, folder: string): boolean {
  const [given, whole = ''] = [slug, folder].map((name) =>
    name
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-'),
  );
  const cut = /^(.{40,})-[\da-f]{7}$/.exec(slug.toLowerCase())?.[1];
  return given === whole || (cut !== undefined && whole.startsWith(cut));
}
