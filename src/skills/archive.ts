import { randomUUID } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { sealed } from '../store/sealed';
import { archiveEntries, type Origin } from './archive-entries';
import { type Apply, type Change, change } from './changes';
import { listSkills, pickSkill, readSkill, rootOf, type Skill } from './library';
import { dropUnusedPin, isPinned, leftItsPin, setPin } from './pins';
import { assertWritable, type Library, SCOPES, statePath } from './places';
import { isTaken, removalOf, writeStep } from './steps';

/** `folder` and `file` are in the archive. */
export interface ArchivedSkill extends Omit<Skill, 'root' | 'links'> {
  origin: Origin;
}

export async function listArchived(library: Library): Promise<ArchivedSkill[]> {
  const archived: ArchivedSkill[] = [];
  for (const scope of SCOPES) {
    for (const { folder, origin } of await archiveEntries(library, scope)) {
      const skill = await readSkill(join(folder, origin.fileName), basename(origin.folder));
      archived.push({ ...skill, scope, folder, origin });
    }
  }
  return archived;
}

export function archiveSkills(library: Library, names: string[]): Promise<Change> {
  return change(library, async (apply) => {
    const skills = pickAll(await listSkills(library), names);
    for (const skill of skills) await putAway(library, skill, apply);
    return `Archived ${namesOf(skills)}`;
  });
}

export function restoreSkills(library: Library, names: string[]): Promise<Change> {
  return change(library, async (apply) => {
    const skills = pickAll(await listArchived(library), names, 'archived skill');
    for (const skill of skills) {
      const { folder, origin } = skill;
      assertWritable(library, origin.root, origin.folder);
      if (origin.pinned ?? leftItsPin(library, skill, origin)) await setPin(library, skill, true, apply);
      else await dropUnusedPin(library, skill, apply);
      await apply({ kind: 'move', from: folder, to: origin.folder });
      for (const path of origin.links) if (!isTaken(path)) await apply({ kind: 'link', path, folder: origin.folder });
      await apply(await removalOf(join(dirname(folder), 'origin.json')));
    }
    return `Restored ${namesOf(skills)}`;
  });
}

export async function putAway(library: Library, skill: Skill, apply: Apply): Promise<void> {
  const { folder, links } = skill;
  const origin: Origin = {
    root: rootOf(skill),
    folder,
    links,
    fileName: basename(skill.file),
    archivedAt: Date.now(),
    pinned: await isPinned(library, skill),
  };
  const entry = statePath(library, skill.scope, 'archive', `${skill.name}-${randomUUID().slice(0, 8)}`);
  await apply(writeStep(join(entry, 'origin.json'), undefined, sealed(origin)));
  for (const path of links) await apply({ kind: 'unlink', path, folder });
  await apply({ kind: 'move', from: folder, to: join(entry, 'skill') });
  await dropUnusedPin(library, skill, apply);
}

export function pickAll<Named extends Pick<Skill, 'name' | 'scope' | 'folder'>>(
  skills: Named[],
  names: string[],
  noun?: string,
): Named[] {
  return [...new Set(names.map((name) => pickSkill(skills, name, noun)))];
}

export function namesOf(skills: { name: string }[]): string {
  return skills.map(({ name }) => name).join(', ');
}
