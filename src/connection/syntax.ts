import { stripComments } from 'jsonc-parser';
import type { Obstacle } from '../agents/connector';
import { readHookFile } from './hook-file';

const HAS = {
  comment: (text: string): boolean => stripComments(text) !== text,
  'byte-order mark': (text: string): boolean => text.startsWith('\ufeff'),
};

/** We can edit a file that its agent refuses to load, and then none of its hooks runs. */
export async function syntaxObstacle(file: string, refused: (keyof typeof HAS)[]): Promise<Obstacle | undefined> {
  const text = (await readHookFile(file)) ?? '';
  const found = refused.find((form) => HAS[form](text));
  if (!found) return undefined;
  return {
    kind: 'switched-off',
    what: `No hook runs, because the agent does not load a file that has a ${found}.`,
    fix: `Save ${file} without any.`,
  };
}
