import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Found, Location } from '../agents/agent';
import { firstRecordOf } from '../agents/discovery';
import { parseObject, stringOf } from '../agents/json';
import { hasCode } from '../errors';
import { gaugeOf } from '../ledger/gauge';
import { startJournal } from '../ledger/journal';
import { textsIn } from '../ledger/text';
import { rulebookOf } from '../ledger/view/rules';
import { redact } from '../secrets/redact';
import { namesIn, writePrivate } from '../store/files';
import { cacheFileOf, cacheFolder, linesOf } from './cache-file';
import type { Outline, Progress } from './progress';
import { build, seal, unseal } from './seal';

const CACHE_LIMITS = { bytes: 200 * 1024 * 1024, files: 500 };

/** Undefined when there is no cache, or it is damaged or another build's. */
export function loadProgress(location: Location): Progress | undefined {
  const [, outline, progress] = linesOf(location);
  return outline && progress && unseal(outline) ? (unseal(progress) as Progress | undefined) : undefined;
}

/** What another build knew of a transcript, for when that is gone and cannot be read again. */
export function loadLeftover(location: Location): Progress | undefined {
  const lines = linesOf(location).map(String);
  const [header, body = ''] = [parseObject(lines[0] ?? ''), lines.at(-1)];
  const old =
    header?.build === build ? undefined : (parseObject(body.slice(body.indexOf('{'))) as Progress | undefined);
  return old?.journal && { ...old, journal: { ...startJournal(old.agent, ''), ...old.journal } };
}

/**
 * A reader's state holds raw text, such as a call that has no result yet. While that shows a secret the state is left
 * out, so the cache serves only until the file grows. Returns whether a later run can continue from it.
 */
export async function saveProgress(location: Location, progress: Progress): Promise<boolean> {
  const outline = outlineOf(progress);
  const { id, cwd } = outline.gauge.session;
  const header = { build, agent: progress.agent, id, cwd, path: location.path, key: location.key };
  const lines = [JSON.stringify(header), seal(outline), seal({ ...progress, resume: outline.resume })];
  await writePrivate(cacheFileOf(location), lines.join('\n'));
  return outline.resume !== undefined;
}

/** It is safe to store: it has no reader's state that shows a secret. */
export function outlineOf(progress: Progress): Outline {
  const { journal, resume, ...position } = progress;
  const safe = holdsSecret(progress) ? undefined : resume;
  return { ...position, resume: safe, gauge: gaugeOf(journal), rulebook: rulebookOf(journal) };
}

export function holdsSecret({ resume, journal }: Progress): boolean {
  const text = textsIn(resume?.state).join('\n\n');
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
