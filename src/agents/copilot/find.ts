import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isAlive } from '../../sessions/process';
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
  return (await pathsTwoDeep(join(copilotHome(), 'session-state'))).flatMap((path) => {
    const pid = /^inuse\.(\d+)\.lock$/.exec(basename(path))?.[1];
    // A process that was killed leaves its lock behind.
    return pid && isAlive(Number(pid)) ? [{ id: basename(dirname(path)), pid: Number(pid) }] : [];
  });
}

async function headerOf(path: string): Promise<Header | undefined> {
  const start = objectOf((await firstRecordOf(path))?.data);
  const id = stringOf(start.sessionId);
  return id ? { id, cwd: stringOf(objectOf(start.context).cwd) } : undefined;
}
