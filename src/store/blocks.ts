import { join } from 'node:path';
import { lineKey, type BlockLine } from '../checkpoint/block/format';
import { minuteOf, parseHeading } from '../checkpoint/block/heading';
import { editsIn, type Edited } from '../checkpoint/block/merge';
import { DistillError } from '../errors';
import { withoutControls } from '../ledger/text';
import { redact } from '../secrets/redact';
import { approvedKeys } from './approvals';
import { withoutBlock, type Span } from './entry';
import { liveSaveId } from './history';
import { updateManifest } from './manifest';
import { slugOf } from './names';
import type { Project } from './project';
import { readSave, type SaveRecord } from './records';
import { readEntries, rewriteEntry, shelvesOf, type EntryFile, type EntryPlace, type Shelf } from './shelves';

const LARGEST_BLOCK = 2_000_000;

/** A block in its entry. `text` is as a person left it, so it may hold a secret: show only what `openBlock` gives. */
export interface StoredBlock extends Span {
  /** `entry/workstream`. */
  name: string;
  entry: EntryFile;
  isShared: boolean;
  text: string;
}

/** A block's lines, redacted, with what a person changed and what is unconfirmed. */
export interface OpenBlock extends Edited {
  /** Absent for a block that was written by hand or on another machine. */
  record?: SaveRecord;
}

export async function listEntries(project: Project): Promise<EntryFile[]> {
  const shelves = (await shelvesOf(project)).filter((shelf) => shelf !== undefined);
  return (await Promise.all(shelves.map(readEntries))).flat();
}

/** Newest first. Within one minute the private one is first, since a save to the shared folder removes it. */
export async function listBlocks(project: Project): Promise<StoredBlock[]> {
  return newestFirst((await listEntries(project)).flatMap(blocksOf));
}

export function newestFirst(blocks: StoredBlock[]): StoredBlock[] {
  return blocks.toSorted((one, other) => other.savedAt - one.savedAt);
}

export function blocksOf(entry: EntryFile): StoredBlock[] {
  const prefix = slugOf(entry.slug);
  return entry.blocks.map((span) => ({
    ...span,
    name: `${prefix}/${slugOf(span.workstream, 60)}`,
    entry,
    isShared: entry.shelf.isShared,
    text: entry.text.slice(span.start, span.end).replaceAll('\r\n', '\n'),
  }));
}

/**
 * The blocks that `entry/workstream`, a bare workstream or an anchor stands for, one for each name, newest first.
 * An anchor of an earlier day still finds its workstream, and an entry's name finds its blocks.
 */
export function blocksNamed(blocks: StoredBlock[], wanted: string): StoredBlock[] {
  const heading = parseHeading(wanted.trim().replace(/^(?:.*#)?\^?/, '^'));
  const name = (heading?.workstream ?? wanted)
    .split('/')
    .map((part) => slugOf(part, 60))
    .join('/');
  const tests: ((block: StoredBlock) => boolean)[] = [
    (block) => block.anchor === heading?.anchor,
    (block) => block.name === name || block.name.endsWith(`/${name}`),
    (block) => !heading && block.name.startsWith(`${name}/`),
  ];
  const found = tests.map((test) => blocks.filter(test)).find((matches) => matches.length > 0) ?? [];
  const names = new Set<string>();
  return found.filter((block) => !names.has(block.name) && names.add(block.name));
}

/** The one block of that name. Where there is none, an entry that could not be read is named as the likely cause. */
export async function findBlock(project: Project, name: string): Promise<StoredBlock> {
  const entries = await listEntries(project);
  const found = blocksNamed(newestFirst(entries.flatMap(blocksOf)), name);
  if (found.length > 1) {
    throw new DistillError('usage', `"${name}" could be ${found.map((block) => block.name).join(' or ')}; name one.`);
  }
  if (found[0]) return found[0];
  const refusal = whyMissing(entries);
  throw new DistillError('not-found', `There is no resume block "${name}" in ${project.name}. ${refusal ?? ''}`.trim());
}

/** A sentence on why these entries may hold a block that is not listed. */
export function whyMissing(entries: EntryFile[]): string | undefined {
  return entries.map(({ refusal, lostBlock }) => refusal ?? lostBlock).find(Boolean);
}

/** `approved` spares reading the approvals again for each of many blocks. */
export async function openBlock(
  project: Project,
  block: Pick<StoredBlock, 'name' | 'anchor' | 'text' | 'saveId' | 'isShared'>,
  approved?: Set<string>,
): Promise<OpenBlock> {
  if (Buffer.byteLength(block.text) > LARGEST_BLOCK) {
    throw new DistillError('too-large', `The block ${block.name} is over the limit of 2 MB; shorten it in its entry.`);
  }
  const record = await recordOf(project, block);
  const { lines, deleted } = editsIn(redact(withoutControls(block.text)), record);
  const doubted = lines.filter((line) => line.byHand && (block.isShared || line.unconfirmed));
  const missing = record?.sharedRules?.filter((rule) => rule.id in deleted) ?? [];
  const keys = doubted.length + missing.length > 0 ? (approved ?? (await approvedKeys(project))) : undefined;
  for (const line of doubted) line.unconfirmed = !keys?.has(lineKey(line));
  // A pull looks like the user's own edit, so a rule that is gone from a shared block holds until they approve that.
  for (const rule of missing) {
    const deletion = deletionOf(rule, record?.savedAt ?? 0);
    if (keys?.has(lineKey(deletion))) continue;
    delete deleted[rule.id];
    lines.push(rule, deletion);
  }
  return { lines: [...lines, ...(record?.withheld ?? [])], deleted, record };
}

/** What the user is asked to approve. It is never written to a block. */
function deletionOf({ id, text }: BlockLine, savedAt: number): BlockLine {
  const section = `Deletion, since ${minuteOf(savedAt)}, of a rule that still holds`;
  return { section, id: `deletion-${id}`, text, unconfirmed: true };
}

export async function recordOf(
  project: Project,
  { name, anchor, saveId }: Pick<StoredBlock, 'name' | 'anchor' | 'saveId'>,
): Promise<SaveRecord | undefined> {
  if (saveId) return readSave(project, saveId);
  const noted = await liveSaveId(project, name);
  const record = noted ? await readSave(project, noted) : undefined;
  return record?.anchor === anchor ? record : undefined;
}

/** Where on a shelf the block `entry/workstream` belongs, whether or not that entry exists yet. */
export function entryFor(entries: EntryFile[], shelf: Shelf, name: string): EntryPlace {
  const [slug = ''] = name.split('/');
  const existing = entries.find((entry) => entry.shelf.folder === shelf.folder && slugOf(entry.slug) === slug);
  return existing ?? { shelf, slug, path: join(shelf.folder, 'knowledge', `${slug}.md`) };
}

/** Removes a block that now stands elsewhere, unless a person changed it meanwhile. Call it under the store's lock. */
export async function removeMoved(moved: StoredBlock): Promise<void> {
  await rewriteEntry(moved.entry, (entry) => {
    const copy = blocksOf(entry).find((block) => block.text === moved.text);
    return copy ? withoutBlock(entry.text, copy) : entry.text;
  });
  await updateManifest(moved.entry.shelf);
}
