import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mainTreeOf } from '../../store/project';
import type { ProjectMemory } from '../memory';
import { projectsFolder } from './find';

export const memory: ProjectMemory = {
  index: 'MEMORY.md',
  // Its worktrees and sub-folders share the memory of the main working tree.
  async folder({ root }) {
    const folderOf = (path: string): string => join(projectsFolder(), path.replace(/[^A-Za-z0-9]/g, '-'));
    const main = existsSync(join(root, '.git')) ? mainTreeOf(root) : root;
    return [main, root].map(folderOf).some((folder) => existsSync(folder)) ? join(folderOf(main), 'memory') : undefined;
  },
};
