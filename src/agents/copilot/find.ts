import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { beganAfter, isAlive } from '../../sessions/process';
import type { Found, Running, Scope } from '../agent';
import { findByHeader, firstRecordOf, pathsIn, pathsTwoDeep, type Header } from '../discovery';
import { objectOf, stringOf } from '../json';

export function copilotHome(): string {
  return process.env.COPILOT_HOME || join(homedir(), '.copilot');
}

export function eventsPathOf(session: string): string {
  return join(copilotHome(), 'session-state', basename(session), 'events.jsonl');
}

export async function findSessions(scope: Scope): Promise<Found[]> {
  const folders = await pathsIn(join(copilotHome(), 'session-state'));
  return findByHeader('copilot', folders.map(eventsPathOf), scope, headerOf);
}

export async function runningSessions(): Promise<Running[]> {
  const sessions: Running[] = [];
  for (const path of await pathsTwoDeep(join(copilotHome(), 'session-state'))) {
    const pid = Number(/^inuse\.(\d+)\.lock$/.exec(basename(path))?.[1]);
    // A process that was killed leaves its lock behind, and its id to another program.
    const lock = isAlive(pid) && statSync(path, { throwIfNoEntry: false });
    if (lock && !(await beganAfter(pid, lock.mtimeMs))) sessions.push({ id: basename(dirname(path)), pid });
  }
  return sessions;
}

async function headerOf(path: string): Promise<Header | undefined> {
  const start = objectOf((await firstRecordOf(path))?.data);
  const id = stringOf(start.sessionId);
  return id ? { id, cwd: stringOf(objectOf(start.context).cwd) } : undefined;
}
