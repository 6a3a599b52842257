import { isAbsolute, relative } from 'node:path';
import { code } from '../checkpoint/markdown';
import { tryGit } from '../git/run';
import { repositoryRoot } from '../git/state';
import { clip, plural } from '../ledger/text';
import { redact } from '../secrets/redact';
import { isAlive, isReused } from '../sessions/process';
import { isInside } from '../store/files';
import { projectOf, type Project } from '../store/project';
import type { Surroundings } from '../store/records';
import { loadSettings } from '../store/settings';
import { shelvesOf } from '../store/shelves';
import { stampOf } from '../store/surroundings';

interface Position {
  branch?: string;
  /** The newest commits, newest first. */
  commits: string[];
  /** Those of them that change more than the shared store, which a save commits after its block. */
  work: Set<string>;
}

const LOOKED_BACK = 200;
const NAMED_FILES = 8;

/** Gives a function that says in Markdown sentences what has changed since a save. It reads each thing once. */
export async function driftFinder(
  project: Project,
  { withoutGit = false } = {},
): Promise<(then: Surroundings) => Promise<string[]>> {
  const usesGit = !withoutGit && (await loadSettings(project)).trusted;
  const sharedFolder = (await shelvesOf(project))[1]?.folder;
  const stamp = once(stampOf);
  const position = once((root) => positionOf(root, sharedFolder));
  const isClean = once((root) => printsNothing(root, ['status', '--porcelain', '--untracked-files=normal']));
  const isOtherWorktree = once(async (root) => root !== project.root && projectOf(root).folder === project.folder);

  return async ({ repositories, files, processes }) => {
    const drift: string[] = [];
    for (const then of repositories) {
      if (await isOtherWorktree(then.root)) {
        drift.push(`This was saved in the worktree ${code(then.root)}, not in ${code(project.root)}.`);
      }
      if (!repositoryRoot(then.root) || (await stamp(then.root)) === '')
        drift.push(`The repository ${code(then.root)} is gone.`);
      else if (usesGit) {
        const now = await position(then.root);
        drift.push(...movesSince(then, now));
        if (then.uncommitted > 0 && (await isClean(then.root)))
          drift.push(`Nothing is uncommitted in ${code(then.root)} now.`);
        if (await isPushedSince(then, now))
          drift.push(`The commits up to ${then.head?.slice(0, 7)} in ${code(then.root)} are pushed now.`);
      }
    }
    const [changed, gone]: [string[], string[]] = [[], []];
    for (const [path, before] of Object.entries(files)) {
      const now = await stamp(path);
      if (now !== before) (now === '' ? gone : changed).push(path);
    }
    if (changed.length > 0) drift.push(`Changed: ${listOf(changed)}.`);
    if (gone.length > 0) drift.push(`Gone: ${listOf(gone)}.`);
    for (const { pid, command, start = '' } of processes) {
      if (!isAlive(pid) || (await isReused(pid, start)))
        drift.push(`Process ${pid} has ended: ${code(clip(command, 120))}.`);
    }
    return drift.map((sentence) => redact(sentence));
  };
}

/** Undefined when HEAD is detached, and outside a repository. */
export async function branchOf(root: string): Promise<string | undefined> {
  if (!isAbsolute(root) || !repositoryRoot(root)) return undefined;
  return (await linesFrom(root, ['symbolic-ref', '--quiet', '--short', 'HEAD']))[0];
}

async function positionOf(root: string, sharedFolder?: string): Promise<Position> {
  const list = ['rev-list', `--max-count=${LOOKED_BACK}`, 'HEAD', '--'];
  const [branch, commits] = await Promise.all([branchOf(root), linesFrom(root, list)]);
  const store = sharedFolder && isInside(root, sharedFolder) ? relative(root, sharedFolder) : undefined;
  const work = store ? await linesFrom(root, [...list, `:(exclude,literal)${store}`]) : commits;
  return { branch, commits, work: new Set(work) };
}

function movesSince(then: Surroundings['repositories'][number], now: Position): string[] {
  const moves: string[] = [];
  const place = (branch?: string): string => (branch ? `branch ${code(branch)}` : 'a detached HEAD');
  if (now.branch !== then.branch)
    moves.push(`${code(then.root)} is on ${place(now.branch)}; it was on ${place(then.branch)}.`);
  const [from, to] = [then.head?.slice(0, 7), now.commits[0]?.slice(0, 7)];
  const distance = then.head ? now.commits.indexOf(then.head) : now.commits.length;
  const added = now.commits.slice(0, Math.max(distance, 0)).filter((hash) => now.work.has(hash)).length;
  if (to && (distance < 0 || added > 0)) {
    const count = added > 0 ? ` (${plural(added, 'new commit')})` : '';
    moves.push(`HEAD of ${code(then.root)} moved ${from ? `from ${from} ` : ''}to ${to}${count}.`);
  }
  return moves;
}

async function isPushedSince(
  { root, branch, head, unpushed }: Surroundings['repositories'][number],
  now: Position,
): Promise<boolean> {
  if (unpushed === 0 || !head || now.branch !== branch) return false;
  const upstream = (await linesFrom(root, ['rev-parse', '--symbolic-full-name', '@{upstream}']))[0];
  return (
    !!upstream?.startsWith('refs/remotes/') &&
    printsNothing(root, ['rev-list', '--max-count=1', head, '--not', '@{upstream}', '--'])
  );
}

async function printsNothing(root: string, args: string[]): Promise<boolean> {
  const { exitCode, stdout } = await tryGit(root, args);
  return exitCode === 0 && stdout === '';
}

async function linesFrom(root: string, args: string[]): Promise<string[]> {
  const { exitCode, stdout } = await tryGit(root, args);
  return exitCode === 0 ? stdout.split('\n').filter(Boolean) : [];
}

function listOf(paths: string[]): string {
  const more = paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : '';
  return paths.slice(0, NAMED_FILES).map(code).join(', ') + more;
}

function once<Value>(read: (key: string) => Promise<Value>): (key: string) => Promise<Value> {
  const known = new Map<string, Promise<Value>>();
  return (key) => {
    const value = known.get(key) ?? read(key);
    known.set(key, value);
    return value;
  };
}
