import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DistillError } from '../errors';
import { isInside, readExactly, writePrivate } from '../store/files';
import { realPathOf } from '../store/project';
import type { Apply } from './changes';
import { assertSkillName, fingerprintOf } from './format';
import { MOST_MEGABYTES, rootOf, type Skill } from './library';
import { assertWritable, type Library, linkRoots, type SkillScope, statePath, targetRoot } from './places';
import { isTaken, writeStep } from './steps';

/** The place for a skill that is new to a scope. Nothing may be there yet. */
export function freeFolder(
  library: Library,
  scope: SkillScope,
  name: string,
  path = targetRoot(library, scope),
): string {
  assertSkillName(name);
  const folder = join(path, name);
  assertWritable(library, { path, scope }, folder);
  if (isTaken(folder)) throw new DistillError('conflict', `${folder} exists already, and is never overwritten.`);
  return realPathOf(folder);
}

/** Links a skill into the folders of the agents that would not see it otherwise. */
export async function linkSkill(
  library: Library,
  { scope, folder }: Pick<Skill, 'scope' | 'folder'>,
  agentsSeen: string[],
  apply: Apply,
): Promise<void> {
  for (const root of linkRoots(library, scope, agentsSeen).map(realPathOf)) {
    const path = join(root, basename(folder));
    const staysInside = scope === 'user' || isInside(realPathOf(library.project.root), root);
    if (staysInside && !isTaken(path)) await apply({ kind: 'link', path, folder });
  }
}

/** Replaces a skill's file, and keeps the old version. `edit` gets the text as it is on disk, BOM included. */
export async function rewriteSkill(
  library: Library,
  skill: Skill,
  edit: (text: string) => string,
  apply: Apply,
): Promise<void> {
  rootOf(skill);
  const text = (await readExactly(skill.file, MOST_MEGABYTES)) ?? '';
  if (fingerprintOf(text) !== fingerprintOf(skill.text)) {
    throw new DistillError('conflict', `${skill.file} has just changed, so it was left as it is.`);
  }
  const edited = edit(text);
  if (edited === text) return;
  await writePrivate(statePath(library, skill.scope, 'versions', skill.name, `${fingerprintOf(text)}.md`), text);
  await apply(writeStep(skill.file, Buffer.from(text), edited));
}

/** Remembered by content, so that it holds in every worktree and after a move. */
export function noteWrittenByUs(library: Library, text: string): Promise<void> {
  return writePrivate(writtenFile(library, text), '');
}

export function isWrittenByUs(library: Library, text: string): boolean {
  return existsSync(writtenFile(library, text));
}

function writtenFile(library: Library, text: string): string {
  return statePath(library, 'user', 'written', fingerprintOf(text));
}
