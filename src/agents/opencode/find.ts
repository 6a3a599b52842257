import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { Found, Scope } from '../agent';
import { findByHeader, headOf, pathsIn, ranIn, type Header } from '../discovery';
import { parseObject, stringOf } from '../json';
import { hasSqlite, sessionsIn } from './database';

export function dataFolder(): string {
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'opencode');
}

export function databasePath(): string {
  return join(dataFolder(), 'opencode.db');
}

/** Where the sessions that our plugin hands over are kept, for a runtime with no SQLite. */
export function exportFolder(): string {
  return join(dataFolder(), 'distill-exports');
}

export async function findSessions(scope: Scope): Promise<Found[]> {
  const path = databasePath();
  if (hasSqlite() && existsSync(path)) return sessionsIn(path).filter(({ cwd }) => ranIn(scope, cwd));
  const exports = (await pathsIn(exportFolder())).filter((one) => one.endsWith('.json'));
  return findByHeader('opencode', exports, scope, headerOf);
}

async function headerOf(path: string): Promise<Header | undefined> {
  const [info = ''] = (await headOf(path, 16_384)).toString().split('"messages"', 1);
  const directory = /"directory": ?"(?:[^"\\]|\\.)*"/.exec(info)?.[0];
  if (!directory) return undefined;
  const cwd = stringOf(parseObject(`{${directory}}`)?.directory);
  return { id: basename(path, '.json'), cwd, isSubagent: /"parentID": ?"/.test(info) };
}
