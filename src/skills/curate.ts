import { readdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { agents } from '../agents/list';
import { DistillError } from '../errors';
import { assertInside } from '../store/files';
import { namesOf, pickAll, putAway } from './archive';
import { type Apply, type Change, change } from './changes';
import { listSkills, pickSkill, readSkillFile, rootOf, type Skill } from './library';
import { assertFileNotLinked, assertLinksHold } from './links';
import { dropUnusedPin, isPinned, setPin } from './pins';
import type { Library, SkillScope } from './places';
import { assertPortable } from './portable';
import { withAppended, withMark, withName } from './splice';
import { areAlike, isTaken } from './steps';
import { freeFolder, isWrittenByUs, linkSkill, noteWrittenByUs, rewriteSkill } from './write';

export function editSkill(library: Library, name: string, text: string): Promise<Change> {
  return changeEach(library, [name], 'Edited', (skill, apply) => {
    assertPortable(text, [library.project.root], skill.text);
    return rewriteSkill(library, skill, () => text, apply);
  });
}

export function adoptSkills(library: Library, names: string[]): Promise<Change> {
  return changeEach(library, names, 'Adopted', (skill, apply) => rewriteSkill(library, skill, withMark, apply));
}

export function pinSkills(library: Library, names: string[], pinned: boolean): Promise<Change> {
  return changeEach(library, names, pinned ? 'Pinned' : 'Unpinned', async (skill, apply) => {
    if ((await isPinned(library, skill)) !== pinned) await setPin(library, skill, pinned, apply);
  });
}

export function renameSkill(library: Library, name: string, newName: string): Promise<Change> {
  return change(library, async (apply) => {
    const skills = await listSkills(library);
    const skill = pickSkill(skills, name);
    const folder = freeFolder(library, rootOf(skill).scope, newName, dirname(skill.folder));
    assertUnused(skills, skill.scope, newName);
    assertFileNotLinked(skill, skills);
    await rewriteSkill(library, skill, (text) => withName(text, newName), apply);
    if (isWrittenByUs(library, skill.text)) await noteWrittenByUs(library, withName(skill.text, newName));
    await relocate(library, skill, { scope: skill.scope, folder }, apply);
    for (const link of skill.links) await apply({ kind: 'link', path: join(dirname(link), newName), folder });
    return `Renamed ${skill.name} to ${newName}`;
  });
}

/** Without `to`, each goes to the other side. */
export function moveSkills(library: Library, names: string[], to?: SkillScope): Promise<Change> {
  return change(library, async (apply) => {
    const all = await listSkills(library);
    const skills = pickAll(all, names);
    const destinationOf = (skill: Skill): SkillScope => to ?? (skill.scope === 'user' ? 'project' : 'user');
    for (const skill of skills) {
      const scope = destinationOf(skill);
      if (scope === rootOf(skill).scope) continue;
      assertUnused(all, scope, skill.name);
      assertFileNotLinked(skill, all);
      const place = { scope, folder: freeFolder(library, scope, skill.name) };
      await relocate(library, skill, place, apply);
      await linkSkill(library, place, agentsReaching(skill), apply);
    }
    const moves = [...new Set(skills.map(destinationOf))].map((scope) => {
      const moved = skills.filter((skill) => destinationOf(skill) === scope);
      return `${namesOf(moved)} to ${scope === 'user' ? 'your own skills' : 'the project'}`;
    });
    return `Moved ${moves.join(', and ')}`;
  });
}

/** The first skill gains the text and the files of the others, which are archived. */
export function mergeSkills(library: Library, names: string[]): Promise<Change> {
  return change(library, async (apply) => {
    const [kept, ...others] = pickAll(await listSkills(library), names);
    if (!kept || others.length === 0) throw new DistillError('usage', 'A merge needs two different skills.');
    const sections = await Promise.all(others.map((other) => sectionOf(library, other, kept)));
    const addition = sections.filter(Boolean).join('\n');
    await rewriteSkill(library, kept, (text) => (addition ? withAppended(text, addition) : text), apply);
    for (const skill of others) {
      await copyFiles(skill, kept, apply);
      await putAway(library, skill, apply);
    }
    return `Merged ${namesOf(others)} into ${kept.name}`;
  });
}

/** What `other` says that `kept` does not. */
async function sectionOf(library: Library, other: Skill, kept: Skill): Promise<string> {
  // A file that cannot be read is listed with no text, and would be merged as if it were empty.
  await readSkillFile(other.file);
  const parts = [other.description, other.body.trim()].filter(
    (part) => !kept.body.includes(part) && part !== kept.description,
  );
  if (parts.length === 0) return '';
  assertPortable(other.text, [library.project.root], kept.text, other.file);
  return ['', `## ${other.name}`, ...parts].join('\n\n').slice(1);
}

function changeEach(
  library: Library,
  names: string[],
  verb: string,
  work: (skill: Skill, apply: Apply) => Promise<void>,
): Promise<Change> {
  return change(library, async (apply) => {
    const skills = pickAll(await listSkills(library), names);
    for (const skill of skills) await work(skill, apply);
    return `${verb} ${namesOf(skills)}`;
  });
}

async function relocate(
  library: Library,
  skill: Skill,
  { scope, folder }: Pick<Skill, 'scope' | 'folder'>,
  apply: Apply,
): Promise<void> {
  await assertLinksHold(skill, folder);
  for (const path of skill.links) await apply({ kind: 'unlink', path, folder: skill.folder });
  await apply({ kind: 'move', from: skill.folder, to: folder });
  await setPin(library, { scope, name: basename(folder) }, await isPinned(library, skill), apply);
  await dropUnusedPin(library, skill, apply);
}

function agentsReaching(skill: Skill): string[] {
  const parents = [skill.folder, ...skill.links].map((path) => dirname(path));
  const reaches = (folder: string): boolean => parents.some((parent) => parent.endsWith(join(folder)));
  return agents.filter(({ skillFolders }) => Object.values(skillFolders).flat().some(reaches)).map(({ id }) => id);
}

function assertUnused(skills: Skill[], scope: SkillScope, name: string): void {
  const other = skills.find((skill) => skill.scope === scope && skill.name === name);
  if (other) throw new DistillError('conflict', `${other.folder} has that name already.`);
}

async function copyFiles(source: Skill, target: Skill, apply: Apply): Promise<void> {
  rootOf(source);
  await assertLinksHold(source, target.folder);
  for (const entry of await readdir(source.folder, { recursive: true, withFileTypes: true })) {
    const from = join(entry.parentPath, entry.name);
    const name = relative(source.folder, from);
    if (entry.isDirectory() || from === source.file || /^\.git(?:$|[\\/])/.test(name)) continue;
    const to = assertInside(target.folder, name);
    if (!isTaken(to)) await apply({ kind: 'copy', from, to });
    else if (!(await areAlike(from, to))) {
      throw new DistillError('conflict', `${source.name} and ${target.name} each have their own ${name}; rename one.`);
    }
  }
}
