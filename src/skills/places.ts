import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { agents } from '../agents/list';
import { DistillError } from '../errors';
import { assertInside } from '../store/files';
import { distillHome } from '../store/home';
import type { Project } from '../store/project';
import type { Settings } from '../store/settings';

/** The skills that one project sees: its own and the user's. */
export interface Library {
  project: Project;
  settings: Settings;
}

export type SkillScope = 'project' | 'user';

export interface Root {
  path: string;
  scope: SkillScope;
}

export const SCOPES: SkillScope[] = ['project', 'user'];
const COMMON_FOLDER = '.agents/skills';

/** Every folder from which some agent loads skills. */
export function skillRoots(library: Library): Root[] {
  const rootsIn = (scope: SkillScope): Root[] => {
    const folders = agents.flatMap((agent) => agent.skillFolders[scope]);
    const paths = [targetRoot(library, scope), ...folders.map((folder) => resolve(baseOf(library, scope), folder))];
    return [...new Set(paths)].map((path) => ({ path, scope }));
  };
  return SCOPES.flatMap(rootsIn);
}

/** Where our skills are written. */
export function targetRoot({ project, settings }: Library, scope: SkillScope): string {
  if (scope === 'project') return join(project.root, COMMON_FOLDER);
  const moved = settings['skills.agentsHome'] || process.env.DISTILL_AGENTS_HOME;
  return moved ? resolve(homedir(), moved.replace(/^~(?=$|[\\/])/, '.'), 'skills') : join(homedir(), COMMON_FOLDER);
}

/** The folders of the agents in use that do not read the common one. `seen` names agents known to be in use. */
export function linkRoots(library: Library, scope: SkillScope, seen: string[]): string[] {
  return agents.flatMap(({ id, skillFolders }) => {
    const [folder] = skillFolders[scope];
    if (!folder || skillFolders.project.includes(COMMON_FOLDER)) return [];
    const isSetUp = SCOPES.some((where) =>
      skillFolders[where].slice(0, 1).some((own) => existsSync(dirname(resolve(baseOf(library, where), own)))),
    );
    return isSetUp || seen.includes(id) ? [resolve(baseOf(library, scope), folder)] : [];
  });
}

/** A user may link a skill folder anywhere; a repository may not lead a write out of itself. */
export function assertWritable(library: Library, root: Root, path: string): void {
  if (root.scope === 'project') {
    const { root: top } = library.project;
    if (!existsSync(top)) throw new DistillError('not-found', `The project's folder ${top} is not on this machine.`);
    assertInside(top, path);
  }
  assertInside(root.path, path);
}

/** What we know about one scope's skills, outside the repository. */
export function statePath(library: Library, scope: SkillScope, ...names: string[]): string {
  return join(scope === 'project' ? library.project.folder : distillHome(), 'skills', ...names);
}

function baseOf(library: Library, scope: SkillScope): string {
  return scope === 'project' ? library.project.root : homedir();
}
