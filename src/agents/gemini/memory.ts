import { join, relative } from 'node:path';
import { pathsIn } from '../discovery';
import type { ProjectMemory } from '../memory';
import { geminiFolder, projectRootOf } from './find';

export const memory: ProjectMemory = {
  index: 'MEMORY.md',
  async folder({ root }) {
    for (const folder of await pathsIn(join(geminiFolder(), 'tmp'))) {
      const known = await projectRootOf(folder);
      if (known && relative(known, root) === '') return join(folder, 'memory');
    }
    return undefined;
  },
};
