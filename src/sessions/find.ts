import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Found, Scope } from '../agents/agent';
import { pathOfUri } from '../agents/uri';
import { HEADLESS_FOLDER } from '../models/headless-marks';
import { namesIn, readText } from '../store/files';
import { log } from '../store/log';
import { realPathOf } from '../store/project';
import { sources } from './sources';

/** The sessions of every agent that ran in or below the scope's folders or their worktrees, newest first. */
export async function findSessions(scope: Scope): Promise<Found[]> {
  const wide = await widenScope(scope);
  const lists = await Promise.all(
    sources.map((source) =>
      source.find(wide).catch(async (error: unknown) => {
        await log(`The sessions of ${source.name} could not be listed`, error);
        return [];
      }),
    ),
  );
  return lists
    .flat()
    .filter(({ cwd, path }) => !path.includes(HEADLESS_FOLDER) && !cwd?.includes(HEADLESS_FOLDER))
    .sort((one, other) => other.modifiedAt - one.modifiedAt);
}

/** Adds each folder's real path, since agents record that, and the other worktrees of a repository. */
export async function widenScope(scope: Scope): Promise<Scope> {
  if (!scope.folders) return scope;
  const folders = new Set<string>();
  for (const given of scope.folders) {
    const folder = pathOfUri(given);
    folders.add(folder);
    if (!isAbsolute(folder)) continue;
    const real = realPathOf(folder);
    // A Mac may store an accent as two characters, which an agent records as one.
    folders.add(real).add(real.normalize('NFC'));
    for (const tree of await worktreesOf(real)) folders.add(tree);
  }
  return { ...scope, folders: [...folders] };
}

/** Read from the repository's own files, because an untrusted workspace runs no git. */
async function worktreesOf(root: string): Promise<string[]> {
  const marker = join(root, '.git');
  if (!existsSync(marker)) return [];
  const own = (statSync(marker).isFile() && (await pointerIn(marker, root))) || marker;
  const common = (await pointerIn(join(own, 'commondir'), own)) ?? own;
  const trees = basename(common) === '.git' ? [dirname(common)] : [];
  for (const name of await namesIn(join(common, 'worktrees'))) {
    const folder = join(common, 'worktrees', name);
    const treeMarker = await pointerIn(join(folder, 'gitdir'), folder);
    if (treeMarker) trees.push(dirname(treeMarker));
  }
  return trees;
}

async function pointerIn(file: string, base: string): Promise<string | undefined> {
  const target = (await readText(file))?.replace(/^gitdir:/, '').trim();
  return target ? resolve(base, target) : undefined;
}
