import { existsSync, readFileSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Found, Location } from '../agents/agent';
import { firstRecordOf } from '../agents/discovery';
import { parseObject, stringOf } from '../agents/json';
import { hasCode } from '../errors';
import { glance } from '../ledger';
import { redact } from '../secrets/redact';
import { namesIn, writePrivate } from '../store/files';
import { distillHome } from '../store/home';
import { digestOf } from './digest';
import type { Progress } from './progress';

/** A digest of the source, set by the build: another build may fold the same events differently. */
declare const BUILD_ID: string;

export const CACHE_LIMITS = { bytes: 200 * 1024 * 1024, files: 500 };

/** Undefined when there is no cache, or it is damaged or another build's. */
export function loadProgress(location: Location): Progress | undefined {
  const path = fileOf(location);
  const bytes = existsSync(path) ? readFileSync(path) : undefined;
  const feed = bytes?.indexOf('\n') ?? -1;
  if (!bytes || feed < 0) return undefined;
  const header = parseObject(bytes.toString('utf8', 0, feed));
  const body = bytes.subarray(feed + 1);
  return header?.checksum === digestOf(BUILD_ID, body) ? (JSON.parse(body.toString()) as Progress) : undefined;
}

/**
 * A reader's state holds raw text, such as a call that has no result yet. While that shows a secret the state is left
 * out, so the cache serves only until the file grows. Returns whether a later run can continue from it.
 */
export async function saveProgress(location: Location, progress: Progress): Promise<boolean> {
  const isSafe = !holdsSecret(progress);
  const body = JSON.stringify(isSafe ? progress : { ...progress, resume: undefined });
  const { id, cwd } = glance(progress.journal).session;
  const header = {
    checksum: digestOf(BUILD_ID, body),
    agent: progress.agent,
    id,
    cwd,
    path: location.path,
    key: location.key,
  };
  await writePrivate(fileOf(location), `${JSON.stringify(header)}\n${body}`);
  return isSafe;
}

export function holdsSecret({ resume, journal }: Progress): boolean {
  const texts: string[] = [];
  JSON.stringify(resume?.state, (_key, value: unknown) => (typeof value === 'string' && texts.push(value), value));
  const text = texts.join('\n\n');
  return redact(text, journal.known) !== text;
}

/** The sessions that have a cache, whether or not their transcripts still exist. */
export async function cachedSessions(): Promise<Found[]> {
  const found: Found[] = [];
  for (const { path: file, modifiedAt } of await cacheFiles()) {
    const { agent, id, cwd, path, key } = (await firstRecordOf(file)) ?? {};
    if (typeof agent !== 'string' || typeof id !== 'string' || typeof path !== 'string') continue;
    found.push({ agent, id, path, key: stringOf(key), cwd: stringOf(cwd), modifiedAt });
  }
  return found;
}

/** Removes the caches written longest ago, until the rest are within the limits. */
export async function pruneCaches(limits = CACHE_LIMITS): Promise<void> {
  let bytes = 0;
  for (const [index, file] of (await cacheFiles()).entries()) {
    bytes += file.size;
    if (index >= limits.files || bytes > limits.bytes) await rm(file.path, { force: true });
  }
}

/** Newest first. */
async function cacheFiles(): Promise<{ path: string; size: number; modifiedAt: number }[]> {
  const describe = async (name: string): ReturnType<typeof cacheFiles> => {
    const path = join(cacheFolder(), name);
    try {
      const { size, mtimeMs } = await stat(path);
      return [{ path, size, modifiedAt: mtimeMs }];
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return [];
      throw error;
    }
  };
  const files = await Promise.all((await namesIn(cacheFolder())).map(describe));
  return files.flat().sort((one, other) => other.modifiedAt - one.modifiedAt);
}

function cacheFolder(): string {
  return join(distillHome(), 'cache', 'sessions');
}

function fileOf({ path, key = '' }: Location): string {
  return join(cacheFolder(), `${digestOf(path, key)}.jsonl`);
}
