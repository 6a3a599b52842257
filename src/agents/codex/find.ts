import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { DistillError } from '../../errors';
import { namesIn } from '../../store/files';
import type { Found, JsonObject, Scope } from '../agent';
import { findByHeader, firstRecordOf, type Header } from '../discovery';
import { numberOf, objectOf, stringOf } from '../json';

export function codexHome(): string {
  return process.env.CODEX_HOME || join(homedir(), '.codex');
}

export async function findRollouts(scope: Scope): Promise<Found[]> {
  const found = await findByHeader('codex', await rolloutsUnder(join(codexHome(), 'sessions')), scope, headerOf);
  // A rewind moves a thread to a new file, and only the file written last is live.
  const oldestFirst = found.toSorted((one, other) => one.modifiedAt - other.modifiedAt);
  return [...new Map(oldestFirst.map((session) => [session.id, session])).values()];
}

/** The part of an earlier rollout that a rewound or forked thread goes on from. */
export async function baseOf(first: JsonObject, path: string): Promise<{ path: string; bytes: number } | undefined> {
  const base = objectOf(objectOf(first.payload).history_base);
  const thread = stringOf(base.thread_id);
  const bytes = numberOf(base.end_byte_offset);
  if (!thread || !bytes) return undefined;
  const sessions = resolve(path, '../../../..');
  const isInHome = basename(sessions) === 'sessions';
  const folders = [dirname(path), ...(isInHome ? [sessions, resolve(sessions, '../archived_sessions')] : [])];
  for (const folder of folders) {
    const earlier = (await rolloutsUnder(folder)).find(
      (candidate) => candidate.endsWith(`${thread}.jsonl`) && resolve(candidate) !== resolve(path),
    );
    if (earlier) return { path: earlier, bytes };
  }
  throw new DistillError('not-found', `${path} goes on from the rollout of thread ${thread}, which is missing.`);
}

/** The thread that started this one as a subagent. */
export function parentOf(meta: JsonObject): string | undefined {
  const { subagent } = objectOf(meta.source);
  if (meta.thread_source !== 'subagent' && subagent === undefined) return undefined;
  const spawn = objectOf(objectOf(subagent).thread_spawn);
  return stringOf(meta.parent_thread_id ?? spawn.parent_thread_id ?? meta.session_id) ?? 'unknown';
}

async function headerOf(path: string): Promise<Header | undefined> {
  const meta = objectOf((await firstRecordOf(path))?.payload);
  const id = stringOf(meta.id);
  return id ? { id, cwd: stringOf(meta.cwd), isSubagent: parentOf(meta) !== undefined } : undefined;
}

/** Rollouts lie in folders named for the year, month and day. */
async function rolloutsUnder(folder: string): Promise<string[]> {
  const paths = (await namesIn(folder)).map(async (name) => {
    if (/^\d{2,4}$/.test(name)) return rolloutsUnder(join(folder, name));
    return /^rollout-.*\.jsonl(?:\.zst)?$/.test(name) ? [join(folder, name)] : [];
  });
  return (await Promise.all(paths)).flat();
}
