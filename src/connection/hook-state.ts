// What hooks remember between calls. Losing it costs at most one repeated injection, so it is written plainly, which
// spares every call the libraries for locks and atomic writes.
import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { numberOf, parseObject } from '../agents/json';
import { distillHome } from '../store/home';

const KEPT_MS = 90 * 24 * 3600 * 1000;
const CHUNK_BYTES = 1 << 20;

/** How far a transcript has been searched for a compaction, and after how many the state was restored. */
export interface Watch {
  inode: number;
  bytes: number;
  restored: number;
}

export function noteRun(agent: string): void {
  write(`${agent}.last-run`, '');
}

export function lastRunOf(agent: string): number | undefined {
  return statSync(pathOf(`${agent}.last-run`), { throwIfNoEntry: false })?.mtimeMs;
}

export function readWatch(agent: string, session: string): Watch {
  const path = pathOf(watchName(agent, session));
  const { inode, bytes, restored } = (existsSync(path) && parseObject(readFileSync(path, 'utf8'))) || {};
  return { inode: numberOf(inode) ?? 0, bytes: numberOf(bytes) ?? 0, restored: numberOf(restored) ?? 0 };
}

export function writeWatch(agent: string, session: string, watch: Watch): void {
  const name = watchName(agent, session);
  const isNew = !existsSync(pathOf(name));
  write(name, JSON.stringify(watch));
  if (isNew) forgetOldWatches();
}

/** Searches the bytes added since `watch` for the sign. A file that was replaced is searched from its start. */
export function searchOn(path: string, watch: Watch, sign: string): { found: boolean; watch: Watch } {
  const file = openSync(path, 'r');
  try {
    const { ino: inode, size } = fstatSync(file);
    const start = inode === watch.inode && size >= watch.bytes ? watch.bytes : 0;
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES + sign.length);
    let found = false;
    for (let at = start; at < size && !found; at += CHUNK_BYTES) {
      const length = readSync(file, chunk, 0, chunk.length, Math.max(0, at - sign.length));
      found = chunk.subarray(0, length).includes(sign);
    }
    return { found, watch: { ...watch, inode, bytes: size } };
  } finally {
    closeSync(file);
  }
}

function forgetOldWatches(): void {
  for (const name of readdirSync(pathOf(''))) {
    const changedAt = statSync(pathOf(name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (name.endsWith('.json') && changedAt < Date.now() - KEPT_MS) rmSync(pathOf(name), { force: true });
  }
}

function watchName(agent: string, session: string): string {
  return `${agent}-${encodeURIComponent(session)}.json`;
}

function write(name: string, text: string): void {
  mkdirSync(pathOf(''), { recursive: true, mode: 0o700 });
  writeFileSync(pathOf(name), text, { mode: 0o600 });
}

function pathOf(name: string): string {
  return join(distillHome(), 'hooks', name);
}
