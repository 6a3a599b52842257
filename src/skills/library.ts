import { lstat, readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { DistillError, hasCode, messageOf } from '../errors';
import { isInside, readExactly } from '../store/files';
import { realPathOf } from '../store/project';
import { readSkillText, type SkillText } from './format';
import { type Library, type Root, type SkillScope, skillRoots } from './places';

export interface Skill extends Omit<SkillText, 'name'> {
  /** Its folder's name, whatever the front matter says. */
  name: string;
  /** What the front matter calls it, which is how some agents report loading it. */
  declaredName?: string;
  scope: SkillScope;
  /** With links resolved. */
  folder: string;
  file: string;
  text: string;
  modifiedAt: number;
  /** The skill folder that really holds it. Absent when it is only linked in from elsewhere: then it is never changed. */
  root?: Root;
  /** The links through which other skill folders reach it. */
  links: string[];
}

export const MOST_MEGABYTES = 1;
const DEEPEST = 3;
const UNREADABLE = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM'];

/** Every SKILL.md in the project's and the user's folders of every agent, a linked one once. */
export async function listSkills(library: Library): Promise<Skill[]> {
  const roots = skillRoots(library);
  const top = realPathOf(library.project.root);
  const holders = roots
    .map((root) => ({ root, real: realPathOf(root.path) }))
    .filter(({ root, real }) => root.scope === 'user' || isInside(top, real));
  const skills = new Map<string, Skill>();
  for (const { path, scope } of roots) {
    for (const found of await skillFoldersIn(path, DEEPEST)) {
      const folder = await realpath(found.path);
      let skill = skills.get(folder);
      if (!skill) {
        const file = join(folder, found.fileName);
        const realFile = realPathOf(file);
        const root = holders.find(
          ({ real }) => real !== folder && isInside(real, folder) && isInside(real, realFile),
        )?.root;
        const name = basename(root ? folder : found.path);
        skill = { ...(await readSkill(file, name)), scope: root?.scope ?? scope, folder, root, links: [] };
        skills.set(folder, skill);
      }
      if (found.link && !skill.links.includes(found.link)) skill.links.push(found.link);
    }
  }
  return [...skills.values()].sort((one, other) => one.name.localeCompare(other.name, 'en'));
}

interface SkillFolder {
  path: string;
  fileName: string;
  /** Where the link itself is, when the folder is one. */
  link?: string;
}

async function skillFoldersIn(parent: string, depth: number): Promise<SkillFolder[]> {
  const found: SkillFolder[] = [];
  for (const name of await readableNames(parent)) {
    if (name === '.git' || name === 'node_modules') continue;
    const path = join(parent, name);
    const names = await readableNames(path);
    if (names.length === 0) continue;
    const isLink = (await lstat(path)).isSymbolicLink();
    const fileName = names.find((file) => file === 'SKILL.md') ?? names.find((file) => /^skill\.md$/i.test(file));
    if (fileName) found.push({ path, fileName, link: isLink ? join(await realpath(parent), name) : undefined });
    // A link may lead anywhere, so only the skills right behind it are looked for.
    else if (depth > 1) found.push(...(await skillFoldersIn(path, isLink ? 1 : depth - 1)));
  }
  return found;
}

async function readableNames(folder: string): Promise<string[]> {
  try {
    return (await readdir(folder)).sort();
  } catch (error) {
    if (hasCode(error, ...UNREADABLE)) return [];
    throw error;
  }
}

export async function readSkill(file: string, name: string): Promise<Omit<Skill, 'scope' | 'folder' | 'links'>> {
  const unread = { name, file, text: '', body: '', description: '', isOurs: false, modifiedAt: 0 };
  try {
    const status = await stat(file);
    const text = (await readSkillFile(file)) ?? '';
    const read = readSkillText(text, name);
    if (basename(file) !== 'SKILL.md') read.problems.push('The file must be named SKILL.md, in that case.');
    return { ...read, name, declaredName: read.name, file, text, modifiedAt: status.mtimeMs };
  } catch (error) {
    const problem = hasCode(error, 'ENOENT', 'ELOOP')
      ? 'SKILL.md is a link that leads nowhere.'
      : messageOf(error).replace(file, 'SKILL.md');
    return { ...unread, problems: [problem] };
  }
}

/** Without its BOM. */
export async function readSkillFile(file: string): Promise<string | undefined> {
  return (await readExactly(file, MOST_MEGABYTES))?.replace(/^\ufeff/, '');
}

/** `wanted` is a folder's name, that name after `project:` or `user:`, or the path of the folder or its file. */
export function pickSkill<Named extends Pick<Skill, 'name' | 'scope' | 'folder'>>(
  skills: Named[],
  wanted: string,
  noun = 'skill',
): Named {
  const named = skills.filter(({ name, scope }) => wanted === name || wanted === `${scope}:${name}`);
  const folder = realPathOf(resolve(basename(wanted) === 'SKILL.md' ? dirname(wanted) : wanted));
  const [skill, ...others] = named.length > 0 ? named : skills.filter((candidate) => candidate.folder === folder);
  if (!skill) throw new DistillError('not-found', `There is no ${noun} named "${wanted}".`);
  if (others.length === 0) return skill;
  const folders = [skill, ...others].map((candidate) => candidate.folder).join(', ');
  throw new DistillError('conflict', `More than one ${noun} is named "${wanted}"; give its folder: ${folders}.`);
}

/** The root of a skill that is about to be changed. */
export function rootOf(skill: Skill): Root {
  if (skill.root) return skill.root;
  throw new DistillError('bad-input', `${skill.name} is a link out of the skill folders, so it is left as it is.`);
}
