import { join, relative, sep } from 'node:path';
import { DistillError } from '../errors';
import { parseEntry, type Entry } from './entry';
import { assertInside, namesIn, readExactly, withLock, writeAtomic, writePrivate } from './files';
import { realPathOf, type Project } from './project';
import { loadSettings } from './settings';

/** A folder with `knowledge/` and `MANIFEST.md`: the project's private one, or the one shared in its repository. */
export interface Shelf {
  folder: string;
  isShared: boolean;
}

export type EntryFile = Entry & EntryPlace;

export interface EntryPlace {
  shelf: Shelf;
  /** The file's name without `.md`. */
  slug: string;
  path: string;
}

const MOST_MEGABYTES = 64;
const MOST_LINES = 500_000;
const ATTEMPTS = 5;
/** By path. A save or a redraw reads every entry, and nearly all are as they were. */
const parsed = new Map<string, Entry>();

/** The private shelf, then the shared one where `distill.store.folder` names one. */
export async function shelvesOf(project: Project): Promise<[Shelf, Shelf?]> {
  const own = { folder: project.folder, isShared: false };
  const setting = (await loadSettings(project))['store.folder'].trim();
  if (!setting) return [own];
  const folder = assertInside(project.root, setting);
  const parts = relative(realPathOf(project.root), realPathOf(folder)).toLowerCase().split(sep);
  if (parts.includes('.git')) throw new DistillError('settings', 'distill.store.folder cannot be inside .git.');
  return [own, { folder, isShared: true }];
}

/** One lock covers every change to a project's entries, manifests and history. */
export function withStoreLock<Value>(project: Project, work: () => Promise<Value>): Promise<Value> {
  return withLock(join(project.folder, 'store'), work);
}

export async function readEntries(shelf: Shelf): Promise<EntryFile[]> {
  const entries: EntryFile[] = [];
  for (const name of await namesIn(join(shelf.folder, 'knowledge'))) {
    if (/^[^.].*\.md$/i.test(name)) entries.push(await readEntry(shelf, name));
  }
  return entries;
}

/** A missing file is an empty entry. One that cannot be read is empty too, and says why in `refusal`. */
async function readEntry(shelf: Shelf, fileName: string): Promise<EntryFile> {
  const path = join(shelf.folder, 'knowledge', fileName);
  const place = { shelf, slug: fileName.slice(0, -'.md'.length), path };
  try {
    const [text, known] = [await readShelved(shelf, path), parsed.get(path)];
    const entry = known?.text === text ? known : parseEntry(text, path);
    parsed.set(path, entry);
    return { ...place, ...entry };
  } catch (error) {
    if (error instanceof DistillError) return { ...place, ...parseEntry('', path), refusal: error.message };
    throw error;
  }
}

/**
 * Replaces a file with what `change` makes of its text. The file is read again just before it is replaced, and if
 * a person saved it meanwhile, `change` runs again. Call it under the store's lock.
 */
export async function rewrite(
  shelf: Shelf,
  path: string,
  change: (text: string) => Promise<string> | string,
): Promise<boolean> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const before = await readShelved(shelf, path);
    const after = await change(before);
    if (after === before) return false;
    assertWithinLimits(after, path);
    if ((await readShelved(shelf, path)) !== before) continue;
    await (shelf.isShared ? writeAtomic : writePrivate)(path, after);
    return true;
  }
  throw new DistillError('conflict', `${path} keeps changing while it is being saved.`);
}

/** As `rewrite`, for an entry, which is refused where a write could damage it. */
export function rewriteEntry(
  { shelf, slug, path }: EntryPlace,
  change: (entry: EntryFile) => Promise<string> | string,
): Promise<boolean> {
  return rewrite(shelf, path, (text) => {
    const entry = parseEntry(text, path);
    if (entry.refusal) throw new DistillError('bad-input', entry.refusal);
    return change({ shelf, slug, path, ...entry });
  });
}

async function readShelved(shelf: Shelf, path: string): Promise<string> {
  const text = (await readExactly(assertInside(shelf.folder, path), MOST_MEGABYTES)) ?? '';
  assertWithinLimits(text, path);
  return text;
}

function assertWithinLimits(text: string, path: string): void {
  const hasTooManyLines = text.length > MOST_LINES && text.split('\n', MOST_LINES + 1).length > MOST_LINES;
  if (hasTooManyLines || Buffer.byteLength(text) > MOST_MEGABYTES * 1e6) {
    throw new DistillError('too-large', `${path} has no room within the limit of 64 MB and 500,000 lines; prune it.`);
  }
}
