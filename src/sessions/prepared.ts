import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Location } from '../agents/agent';
import type { SessionEvent } from '../ledger/events';
import { writePrivate } from '../store/files';
import { cachedBytes, cacheFileOf } from './cache-file';
import { digestOf } from './digest';
import { catchUpOutline } from './outline';
import type { Outline } from './progress';
import { seal, unseal } from './seal';

/** What a compaction itself adds to a transcript. None of it is in a checkpoint, but for where activity ends up. */
const NO_NEWS = new Set<SessionEvent['kind']>(['compaction', 'summary', 'usage', 'activity', 'session']);

/** A text that was made before it is needed, with what tells whether it still holds. */
export interface Prepared {
  text: string;
  /** The transcript as it was read for the text. */
  outline: Outline;
  /** The other files and folders that it was made from. */
  inputs: string[];
  /** `stampOfInputs`, taken before they were read. */
  stamp: string;
}

export function keepPrepared(location: Location, prepared: Prepared): Promise<void> {
  return writePrivate(cacheFileOf(location, 'prepared'), seal(prepared));
}

/** The text, if making it again would give the same. It is given once. */
export async function takePrepared(location: Location, agent: string): Promise<string | undefined> {
  const path = cacheFileOf(location, 'prepared');
  const bytes = cachedBytes(path);
  const prepared = bytes && (unseal(bytes) as Prepared | undefined);
  if (prepared?.outline.agent !== agent) return undefined;
  rmSync(path, { force: true });
  const { text, outline, inputs, stamp } = prepared;
  const { activity } = outline.gauge.session;
  const isCaughtUp = await catchUpOutline(location, outline, ({ kind }) => NO_NEWS.has(kind));
  return isCaughtUp && outline.gauge.session.activity === activity && stampOfInputs(inputs) === stamp
    ? text
    : undefined;
}

/** Changes whenever one of the files does, or one in the folders or their sub-folders. */
export function stampOfInputs(paths: string[]): string {
  return digestOf(...paths.map((path) => stampOf(path, 2)));
}

function stampOf(path: string, depth: number): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory() || depth === 0) return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
  return readdirSync(path)
    .sort()
    .map((name) => `${name} ${stampOf(join(path, name), depth - 1)}`)
    .join('\n');
}
