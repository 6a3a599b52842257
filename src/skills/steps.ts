import { accessSync, constants, lstatSync, statSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, readlink, rename, rm, rmdir, symlink, unlink } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { DistillError, hasCode } from '../errors';
import { isInside, isReadOnly, namesIn, readBytes, writeAtomic, writePrivate } from '../store/files';
import { distillHome } from '../store/home';
import { realPathOf } from '../store/project';

/** A change to the disk that has an inverse, and that refuses to run on anything but what it expects to find. */
export type Step =
  /** `before` and `after` are in base64, and absent where there is no file. */
  | { kind: 'write'; path: string; before?: string; after?: string }
  | { kind: 'move'; from: string; to: string }
  | { kind: 'copy' | 'uncopy'; from: string; to: string }
  | { kind: 'link' | 'unlink'; path: string; folder: string };

export function writeStep(path: string, before: string | Buffer | undefined, after: string | Buffer | undefined): Step {
  const [was, becomes] = [before, after].map((bytes) =>
    bytes === undefined ? bytes : Buffer.from(bytes).toString('base64'),
  );
  return { kind: 'write', path, before: was, after: becomes };
}

export async function removalOf(path: string): Promise<Step> {
  return writeStep(path, await readBytes(path), undefined);
}

export function inverseOf(step: Step): Step {
  switch (step.kind) {
    case 'write':
      return { ...step, before: step.after, after: step.before };
    case 'move':
      return { ...step, from: step.to, to: step.from };
    case 'copy':
      return { ...step, kind: 'uncopy' };
    case 'uncopy':
      return { ...step, kind: 'copy' };
    case 'link':
      return { ...step, kind: 'unlink' };
    case 'unlink':
      return { ...step, kind: 'link' };
  }
}

export async function perform(step: Step): Promise<void> {
  switch (step.kind) {
    case 'write':
      return write(step);
    case 'move':
      return move(step.from, step.to);
    case 'copy':
      await makeRoomFor(step.to);
      return copy(step.from, step.to);
    case 'uncopy':
      if (!(await areAlike(step.from, step.to))) throw changedSince(step.to);
      assertChangeable(dirname(step.to));
      return rm(step.to);
    case 'link':
      await makeRoomFor(step.path);
      return symlink(relative(dirname(step.path), step.folder), step.path, 'junction');
    case 'unlink':
      if (!isTaken(step.path)) return;
      if (!(await leadsTo(step.path, step.folder))) throw changedSince(step.path);
      assertChangeable(dirname(step.path));
      return unlink(step.path);
  }
}

/** True also for a link that leads nowhere. */
export function isTaken(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    if (hasCode(error, 'ENOTDIR', 'EACCES')) return false;
    throw error;
  }
}

/** Asked before a step, because the system's own error names the wrong path or cause, and may come halfway through. */
function assertChangeable(folder: string): void {
  if (!isTaken(folder) && dirname(folder) !== folder) return assertChangeable(dirname(folder));
  // The path comes last, because a notification shows only the start of a message.
  const refusal = (cause: string): DistillError =>
    new DistillError('failed', `Nothing changed, as this ${cause}: ${folder}`);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw refusal('is not a folder');
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
  } catch (error) {
    throw hasCode(error, 'EROFS', 'EACCES', 'EPERM') ? refusal('folder is read-only') : error;
  }
}

/** Two files with the same bytes, or two links with the same text. */
export async function areAlike(one: string, other: string): Promise<boolean> {
  const [first, second] = [one, other].map((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (first?.isSymbolicLink() && second?.isSymbolicLink()) return (await readlink(one)) === (await readlink(other));
  if (!first?.isFile() || !second?.isFile()) return false;
  return (await readFile(one)).equals(await readFile(other));
}

async function write({ path, before, after }: Extract<Step, { kind: 'write' }>): Promise<void> {
  if ((await readBytes(path))?.toString('base64') !== before) throw changedSince(path);
  if (isReadOnly(path)) {
    throw new DistillError('conflict', `${path} is read-only, so it was left as it is.`);
  }
  if (before === undefined && after === undefined) return;
  assertChangeable(dirname(realPathOf(path)));
  if (after !== undefined) return (isPrivate(path) ? writePrivate : writeAtomic)(path, Buffer.from(after, 'base64'));
  await rm(path);
  if ((await namesIn(dirname(path))).length === 0) await rmdir(dirname(path));
}

async function move(from: string, to: string): Promise<void> {
  if (!isTaken(from)) throw changedSince(from);
  assertChangeable(dirname(from));
  await makeRoomFor(to);
  try {
    await rename(from, to);
  } catch (error) {
    if (!hasCode(error, 'EXDEV')) throw error;
    await moveByCopy(from, to);
  }
}

async function moveByCopy(from: string, to: string): Promise<void> {
  const entries = lstatSync(from).isDirectory() ? await readdir(from, { recursive: true, withFileTypes: true }) : [];
  for (const folder of new Set(entries.map(({ parentPath }) => parentPath))) assertChangeable(folder);
  await copy(from, to);
  await rm(from, { recursive: true });
}

function copy(from: string, to: string): Promise<void> {
  return cp(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
}

async function makeRoomFor(path: string): Promise<void> {
  if (isTaken(path)) throw new DistillError('conflict', `${path} exists already, so nothing was changed.`);
  assertChangeable(dirname(path));
  await mkdir(dirname(path), { recursive: true, mode: isPrivate(path) ? 0o700 : undefined });
}

async function leadsTo(link: string, folder: string): Promise<boolean> {
  if (!lstatSync(link).isSymbolicLink()) return false;
  const target = realPathOf(resolve(dirname(link), await readlink(link)));
  // A link through another link leads nowhere once that one has been removed.
  return target === realPathOf(folder) || !isTaken(target);
}

function isPrivate(path: string): boolean {
  return isInside(distillHome(), path);
}

function changedSince(path: string): DistillError {
  return new DistillError('conflict', `${path} has changed in the meantime, so it was left as it is.`);
}
