import { isUtf8 } from 'node:buffer';
import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, readFile, stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { DistillError, hasCode, messageOf } from '../errors';
import { realPathOf } from './project';

/** A file's text without its BOM, or undefined when there is no such file. */
export async function readText(path: string): Promise<string | undefined> {
  const bytes = await readBytes(path);
  return bytes && new TextDecoder().decode(bytes);
}

/** A file that a person may have written, with its BOM, so that writing the text back gives the same bytes. */
export async function readExactly(path: string, megabytes: number): Promise<string | undefined> {
  const status = await unlessAbsent(path, stat(path));
  if (!status) return undefined;
  if (!status.isFile()) throw new DistillError('bad-input', `${path} is not a file.`);
  if (status.size > megabytes * 1e6) throw new DistillError('too-large', `${path} is over ${megabytes} MB.`);
  const bytes = await readBytes(path);
  if (!bytes) return undefined;
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new DistillError('bad-input', `${path} is not UTF-8 text; save it as UTF-8.`);
  }
  if (bytes.includes('\r') && !bytes.includes('\n')) {
    throw new DistillError('bad-input', `${path} ends its lines with CR alone; save it with LF or CRLF.`);
  }
  return bytes.toString();
}

export function readBytes(path: string): Promise<Buffer | undefined> {
  return unlessAbsent(path, readFile(path));
}

/** Undefined when there is no such file. */
export async function readJson(path: string): Promise<unknown> {
  const text = await readText(path);
  return text === undefined ? undefined : parseJson(text, path);
}

export function parseJson(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new DistillError('bad-input', `${path} is not valid JSON in UTF-8; repair or delete it.`, { cause: error });
  }
}

/** The names in a folder, sorted; none when there is no such folder. */
export async function namesIn(folder: string): Promise<string[]> {
  return (await unlessAbsent(folder, readdir(folder)))?.sort() ?? [];
}

async function unlessAbsent<Value>(path: string, reading: Promise<Value>): Promise<Value | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw new DistillError('failed', `Cannot read ${path}: ${causeOf(error)}.`, { cause: error });
  }
}

/** An atomic write of a file that only its owner can read, in folders made likewise. */
export function writePrivate(path: string, content: string | Uint8Array): Promise<void> {
  return write(path, content, { file: 0o600, folder: 0o700 });
}

/** An atomic write outside the store. An existing file keeps its mode, and a link stays a link. */
export function writeAtomic(path: string, content: string | Uint8Array): Promise<void> {
  return write(path, content, {});
}

async function write(
  path: string,
  content: string | Uint8Array,
  modes: { file?: number; folder?: number },
): Promise<void> {
  const { writeFile } = await import('atomically');
  try {
    await mkdir(dirname(path), { recursive: true, mode: modes.folder });
    // The timeout only bounds the retries after a refusal, which virus scanners cause on Windows.
    await writeFile(path, content, { mode: modes.file, timeout: 1000 });
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/**
 * Runs `work` while no other process or call holds `path`, which need not exist. It is not re-entrant.
 * The lock of a killed process is taken over after 15 seconds.
 */
export async function withLock<Value>(path: string, work: () => Promise<Value>): Promise<Value> {
  let lost: Error | undefined;
  const release = await acquire(path, (error) => (lost = error));
  try {
    return await work();
  } finally {
    if (!lost) await release();
  }
}

async function acquire(path: string, onCompromised: (error: Error) => void): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile');
  const giveUpAt = Date.now() + 90_000;
  for (;;) {
    try {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      // The library's own retries would also wait out a full or read-only disk.
      return await lockfile.lock(path, { realpath: false, stale: 15_000, update: 2000, onCompromised });
    } catch (error) {
      if (!hasCode(error, 'ELOCKED')) throw cannotWrite(path, error);
      if (Date.now() > giveUpAt) throw new DistillError('conflict', `Another process is still writing ${path}.`);
      await new Promise((wake) => setTimeout(wake, 10 + Math.random() * 50));
    }
  }
}

/** Returns `path` resolved against `root`, and refuses one that is outside it once links are followed. */
export function assertInside(root: string, path: string): string {
  const target = resolve(root, path);
  if (isInside(realPathOf(resolve(root)), realPathOf(target))) return target;
  throw new DistillError('bad-input', `${path} leads outside ${root}.`);
}

/** By name alone: links are not followed. A folder is inside itself. */
export function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

function cannotWrite(path: string, error: unknown): DistillError {
  return new DistillError('failed', `Cannot write ${path}: ${causeOf(error)}.`, { cause: error });
}

function causeOf(error: unknown): string {
  if (hasCode(error, 'ENOSPC', 'EDQUOT')) return 'the disk is full';
  if (hasCode(error, 'EROFS')) return 'the disk is read-only';
  if (hasCode(error, 'EACCES', 'EPERM')) return 'permission is denied';
  if (hasCode(error, 'EISDIR')) return 'it is a folder';
  if (hasCode(error, 'ENOTDIR', 'EEXIST')) return 'a file stands where its folder should be';
  return messageOf(error);
}

/** An atomic write replaces a file, which its own mode does not prevent. */
export function isReadOnly(path: string): boolean {
  return existsSync(path) && (statSync(path).mode & 0o222) === 0;
}
