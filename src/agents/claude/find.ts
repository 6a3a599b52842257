import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isAlive, isReused } from '../../sessions/process';
import { namesIn } from '../../store/files';
import type { Found, Running, Scope } from '../agent';
import { headOf, pathsIn, ranIn } from '../discovery';
import { numberOf, parseObject, stringOf } from '../json';
import { claudeHome } from './home';

const SLUG_LENGTH = 200;
/** How many of a folder's newest sessions are asked where they ran. */
const SAMPLE = 20;
const HEAD_LENGTHS = [16 * 1024, 8 * 1024 * 1024];
const RECORD_LENGTH = 64 * 1024;

/** Where a session began never changes, so each is asked once. */
const workingFolders = new Map<string, string>();

export function projectsFolder(): string {
  return join(claudeHome(), 'projects');
}

export async function find(scope: Scope): Promise<Found[]> {
  const slugs = scope.folders?.map((folder) =>
    folder
      .replace(/[^a-zA-Z0-9]/g, '-')
      .slice(0, SLUG_LENGTH)
      .toLowerCase(),
  );
  const found: Found[][] = [];
  for (const name of await namesIn(projectsFolder())) {
    if (slugs && !slugs.some((slug) => name.toLowerCase().startsWith(slug))) continue;
    found.push((await sessionsIn(join(projectsFolder(), name))).filter(({ cwd }) => ranIn(scope, cwd)));
  }
  return found.flat();
}

/** Several working folders can share one slug. Where the newest sessions agree on one, the older are taken to. */
async function sessionsIn(folder: string): Promise<Found[]> {
  const sessions: Found[] = [];
  for (const path of await pathsIn(folder)) {
    const name = basename(path);
    if (!name.endsWith('.jsonl') || name.startsWith('agent-')) continue;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size === 0) continue;
    sessions.push({ agent: 'claude', path, id: basename(name, '.jsonl'), modifiedAt: stats.mtimeMs });
  }
  sessions.sort((one, other) => other.modifiedAt - one.modifiedAt);

  const sample = await Promise.all(sessions.slice(0, SAMPLE).map(({ path }) => workingFolderOf(path)));
  const [agreed, ...others] = new Set(sample.filter(Boolean));
  for (const [index, session] of sessions.entries()) {
    if (index < SAMPLE) session.cwd = sample[index];
    else session.cwd = agreed && others.length === 0 ? agreed : await workingFolderOf(session.path);
  }
  return sessions.filter(({ cwd }) => cwd !== undefined);
}

/** Undefined for a file that holds only titles and bookkeeping. */
async function workingFolderOf(path: string): Promise<string | undefined> {
  for (const length of HEAD_LENGTHS) {
    if (workingFolders.has(path)) break;
    const head = await headOf(path, length);
    const field = /"cwd": ?"(?:[^"\\\n]|\\.){1,4096}"/.exec(head.toString())?.[0];
    const cwd = field && stringOf(parseObject(`{${field}}`)?.cwd);
    if (cwd) workingFolders.set(path, cwd);
    if (head.length < length) break;
  }
  return workingFolders.get(path);
}

export async function running(): Promise<Running[]> {
  const sessions: Running[] = [];
  for (const path of await pathsIn(join(claudeHome(), 'sessions'))) {
    const record = path.endsWith('.json') ? parseObject(String(await headOf(path, RECORD_LENGTH)).trim()) : undefined;
    const [id, pid, status] = [stringOf(record?.sessionId), numberOf(record?.pid), record?.status];
    const state = status === 'busy' || status === 'idle' || status === 'waiting' ? status : undefined;
    // A process that was killed leaves its record behind, and its id may go to another.
    if (!id || !pid || !isAlive(pid) || (await isReused(pid, stringOf(record?.procStart) ?? ''))) continue;
    sessions.push({ id, pid, state });
  }
  return sessions;
}
