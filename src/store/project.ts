import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, win32 } from 'node:path';
import { distillHome } from './home';
import { slugOf } from './names';

export interface Project {
  /** The top of this working tree, or the working folder where there is no repository. */
  root: string;
  /** A slug, the same in every worktree. */
  name: string;
  /** Its private folder in the store, the same in every worktree. It may not exist yet. */
  folder: string;
}

/** Runs no git, so it is safe in an untrusted workspace and cheap in a hook. */
export function projectOf(cwd: string): Project {
  const isForeign = !isAbsolute(cwd) && /^(?:[a-z]:[\\/]|\\\\|[a-z][\w+.-]+:\/\/)/i.test(cwd);
  if (isForeign) return projectAt(cwd, cwd);
  const start = realPathOf(resolve(cwd));
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return projectAt(folder, mainTreeOf(folder));
    if (folder === dirname(folder)) return projectAt(start, start);
  }
}

/** The path with its links resolved, as far as it exists. */
export function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return path === dirname(path) ? path : join(realPathOf(dirname(path)), basename(path));
}

function projectAt(root: string, mainTree: string): Project {
  const name = slugOf(win32.basename(mainTree).replace(/(?<=.)\.git$/, '')) || 'project';
  const identity = /^[a-z]:/i.test(mainTree) ? win32.resolve(mainTree).toLowerCase() : mainTree;
  const hash = createHash('sha256').update(identity).digest('hex').slice(0, 10);
  return { root, name, folder: join(distillHome(), 'projects', `${name}-${hash}`) };
}

/** In a linked worktree `.git` is a file naming a folder, whose `commondir` leads to the repository. */
export function mainTreeOf(root: string): string {
  const marker = join(root, '.git');
  if (!statSync(marker).isFile()) return root;
  const own = resolve(root, readFileSync(marker, 'utf8').replace('gitdir:', '').trim());
  const pointer = join(own, 'commondir');
  if (!existsSync(pointer)) return root;
  const common = realPathOf(resolve(own, readFileSync(pointer, 'utf8').trim()));
  return basename(common).startsWith('.') ? dirname(common) : common;
}
