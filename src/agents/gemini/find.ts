import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { Found, Scope } from '../agent';
import { findByHeader, headOf, pathsIn, ranIn, type Header } from '../discovery';

export function geminiFolder(): string {
  return join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
}

export async function findChats(scope: Scope): Promise<Found[]> {
  const found: Found[] = [];
  for (const project of await pathsIn(join(geminiFolder(), 'tmp'))) {
    // Older versions name the folder by a hash of the project's path, and keep the path nowhere.
    const hashed = scope.folders?.find((one) => hashesOf(one).includes(basename(project)));
    const cwd = (await projectRootOf(project)) ?? hashed;
    if (!ranIn(scope, cwd)) continue;
    const paths = (await pathsIn(join(project, 'chats'))).filter((path) => /^session-.*\.jsonl?$/.test(basename(path)));
    const live = paths.filter((path) => !paths.includes(`${path}l`));
    const chats = await findByHeader('gemini', live, {}, headerOf);
    found.push(...chats.map((chat) => ({ ...chat, cwd })));
  }
  return found;
}

/** An editor and a shell can disagree on the case of a drive letter. */
function hashesOf(folder: string): string[] {
  const [drive = ''] = /^[a-z]:/i.exec(folder) ?? [];
  const spellings = new Set([drive.toLowerCase(), drive.toUpperCase()].map((one) => one + folder.slice(drive.length)));
  return [...spellings].map((spelling) => createHash('sha256').update(spelling).digest('hex'));
}

export async function projectRootOf(project: string): Promise<string | undefined> {
  return (await headOf(join(project, '.project_root'), 8192)).toString().trim() || undefined;
}

async function headerOf(path: string): Promise<Header | undefined> {
  const head = (await headOf(path, 1024)).toString();
  const id = /"sessionId": ?"([^"]+)"/.exec(head)?.[1];
  return id ? { id, isSubagent: /"kind": ?"subagent"/.test(head) } : undefined;
}
