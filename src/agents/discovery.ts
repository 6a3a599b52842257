import { open, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../errors';
import { liesIn } from '../sessions/paths';
import type { Found, JsonObject, Scope } from './agent';
import { parseObject } from './json';
import { inflate, isCompressed } from './zstd';

/** What a transcript's first record says of it. */
export interface Header {
  id: string;
  cwd?: string;
  isSubagent?: boolean;
}

const HEAD_BYTES = 64 * 1024;
const FIRST_LINE_LIMIT = 2 * 1024 * 1024;
const OPEN_AT_ONCE = 16;

/** A log's first record never changes, so each is read once. */
const headers = new Map<string, Header>();

/** The top-level sessions among `paths` that ran in the scope. A file without a header is passed over. */
export async function findByHeader(
  agent: string,
  paths: string[],
  scope: Scope,
  headerOf: (path: string) => Promise<Header | undefined>,
): Promise<Found[]> {
  const found: Found[] = [];
  const examine = async (path: string): Promise<Found[]> => {
    const header = headers.get(path) ?? (await headerOf(path));
    if (!header) return [];
    headers.set(path, header);
    return header.isSubagent || !ranIn(scope, header.cwd) ? [] : foundAt(agent, path, header);
  };
  for (let start = 0; start < paths.length; start += OPEN_AT_ONCE) {
    found.push(...(await Promise.all(paths.slice(start, start + OPEN_AT_ONCE).map(examine))).flat());
  }
  return found;
}

/** One session, or none when its file is gone. */
export async function foundAt(agent: string, path: string, { id, cwd }: Header): Promise<Found[]> {
  const stats = await unlessUnreadable(stat(path));
  return stats?.isFile() ? [{ agent, path, id, cwd, modifiedAt: stats.mtimeMs }] : [];
}

/** The paths in each of a folder's sub-folders. */
export async function pathsTwoDeep(folder: string): Promise<string[]> {
  return (await Promise.all((await pathsIn(folder)).map(pathsIn))).flat();
}

export async function pathsIn(folder: string): Promise<string[]> {
  return ((await unlessUnreadable(readdir(folder))) ?? []).sort().map((name) => join(folder, name));
}

export function ranIn(scope: Scope, cwd: string | undefined): boolean {
  return !scope.folders || (cwd !== undefined && scope.folders.some((folder) => liesIn(folder, cwd)));
}

export async function firstRecordOf(path: string): Promise<JsonObject | undefined> {
  let head = await headOf(path, HEAD_BYTES);
  if (head.length === HEAD_BYTES && !head.includes('\n')) head = await headOf(path, FIRST_LINE_LIMIT);
  return parseObject(
    (isCompressed(head) ? inflate(head, FIRST_LINE_LIMIT).bytes : head).toString().trimStart().split('\n', 1)[0] ?? '',
  );
}

/** Empty for a file that cannot be read. */
export async function headOf(path: string, length: number): Promise<Buffer> {
  const file = await unlessUnreadable(open(path));
  if (!file) return Buffer.alloc(0);
  try {
    const read = await unlessUnreadable(file.read(Buffer.allocUnsafe(length), 0, length, 0));
    return read?.buffer.subarray(0, read.bytesRead) ?? Buffer.alloc(0);
  } finally {
    await file.close();
  }
}

/** Agents delete their files at any time, and one unreadable session must not hide the others. */
async function unlessUnreadable<Value>(work: Promise<Value>): Promise<Value | undefined> {
  try {
    return await work;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'EPERM', 'ELOOP')) return undefined;
    throw error;
  }
}
