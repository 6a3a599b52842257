import { existsSync } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { DistillError } from '../errors';
import { isInside } from '../store/files';
import { realPathOf } from '../store/project';
import type { Skill } from './library';

/** Refuses to put a skill's files in `folder` if a link among them would then lead somewhere else. */
export async function assertLinksHold(skill: Skill, folder: string): Promise<void> {
  const moved = (path: string): string =>
    isInside(skill.folder, path) ? join(folder, relative(skill.folder, path)) : path;
  for (const entry of await readdir(skill.folder, { recursive: true, withFileTypes: true })) {
    const link = join(entry.parentPath, entry.name);
    if (!entry.isSymbolicLink() || !existsSync(link)) continue;
    const target = await readlink(link);
    if (resolve(dirname(moved(link)), target) !== moved(resolve(dirname(link), target))) throw wouldBreak(link);
  }
}

/** Refuses to move a skill whose file another folder links to. Links to its whole folder are moved with it. */
export function assertFileNotLinked(skill: Skill, skills: Skill[]): void {
  const other = skills.find(({ folder, file }) => folder !== skill.folder && realPathOf(file) === skill.file);
  if (other) throw wouldBreak(other.file);
}

function wouldBreak(link: string): DistillError {
  return new DistillError(
    'conflict',
    `The link ${link} would break, so nothing was changed. Replace or remove it first.`,
  );
}
