import { join } from 'node:path';
import { readText, withLock, writePrivate } from '../../store/files';
import { log } from '../../store/log';
import type { Project } from '../../store/project';

const REMEMBERED = 200;

export type Duty = 'warnings' | 'offers' | 'reflections';

/** False when this occasion has been claimed already. A store that cannot be written must not cost a warning. */
export async function claim(project: Project, duty: Duty, occasion: unknown[]): Promise<boolean> {
  const [path, line] = [join(project.folder, `${duty}.txt`), JSON.stringify(occasion)];
  try {
    return await withLock(path, async () => {
      const earlier = (await readText(path))?.split('\n') ?? [];
      if (earlier.includes(line)) return false;
      await writePrivate(path, [...earlier.slice(-REMEMBERED), line].join('\n'));
      return true;
    });
  } catch (error) {
    await log('A claim could not be noted', error);
    return true;
  }
}
