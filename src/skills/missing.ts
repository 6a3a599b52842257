import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { objectOf } from '../agents/json';
import { settingsAt } from '../agents/settings';
import type { Skill } from './library';

const OWN_FOLDERS = new Set(['scripts', 'references', 'assets']);
const PATH = /^(?:\.\/)?(?:[\w.@-]{1,80}\/){0,12}[\w@-][\w.@-]{0,80}\.[a-z]\w{0,5}$/i;
const SCRIPT = /\b(?:npm|pnpm|yarn|bun) run ([a-z][\w:-]{0,60})(?![\w:.<*/-])/g;
const FENCE = /^[\s>]*(?:(?:[-*]|\d+\.) +)?(`{3,}(?=[^`]*$)|~{3,})/;

/** The names of the scripts in the project's package.json, when it has one. */
export function packageScripts(root: string): string[] | undefined {
  const manifest = settingsAt(join(root, 'package.json'));
  // In a workspace a script may belong to any package.
  const isWorkspace = manifest.workspaces || existsSync(join(root, 'pnpm-workspace.yaml'));
  return isWorkspace || Object.keys(manifest).length === 0 ? undefined : Object.keys(objectOf(manifest.scripts));
}

/** The files and scripts that a skill names and that are not there. A path that may be a mere example is let be. */
export function missingIn(skill: Skill, root: string, scripts: string[] | undefined): string[] {
  const isLocal = skill.scope === 'project';
  const bases = isLocal ? [skill.folder, root] : [skill.folder];
  const exists = (path: string): boolean => bases.some((base) => existsSync(join(base, path)));
  const { code, links } = mentionsIn(skill.body);
  const isMeant = (path: string): boolean => {
    const [first = '', ...rest] = path.split('/');
    if (rest.length === 0 || first === '..') return false;
    return OWN_FOLDERS.has(first) || (first === '.' ? isLocal : exists(first) || (isLocal && skill.isOurs));
  };
  const words = code.flatMap((text) => text.split(/[\s"'=]+/)).filter((word) => PATH.test(word) && isMeant(word));
  const files = [...new Set([...words, ...links.filter((link) => PATH.test(link))])].slice(0, 200);
  const called =
    isLocal && scripts ? code.filter((text) => !/\bcd /.test(text)).flatMap((text) => [...text.matchAll(SCRIPT)]) : [];
  const gone = called.filter(([, name = '']) => !scripts?.includes(name)).map(([call]) => call);
  return [...files.filter((path) => !exists(path)), ...new Set(gone)];
}

/** The code spans and fenced lines of a Markdown text, and the targets of its links. */
export function mentionsIn(markdown: string): { code: string[]; links: string[] } {
  const code: string[] = [];
  const links: string[] = [];
  let fence: string | undefined;
  for (const line of markdown.split('\n')) {
    const mark = FENCE.exec(line)?.[1];
    // Only a bare fence of the same kind, and at least as long, closes one.
    if (fence && mark?.startsWith(fence) && line.trimEnd().endsWith(mark)) fence = undefined;
    else if (!fence && mark) fence = mark;
    else if (fence) code.push(mark ? '' : line.trim());
    else {
      for (const [index, part] of line.split(/`+/).entries()) {
        if (index % 2 === 1) code.push(part.trim());
        else for (const [, target = ''] of part.matchAll(/\]\(([^\s()#]{1,300})[)#]/g)) links.push(target);
      }
    }
  }
  return { code: code.filter(Boolean), links };
}
