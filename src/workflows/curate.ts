import type { BlockLine } from '../checkpoint/block/format';
import { renamed } from '../checkpoint/block/heading';
import { DistillError } from '../errors';
import { addApprovals } from '../store/approvals';
import {
  blocksOf,
  entryFor,
  listBlocks,
  listEntries,
  newestFirst,
  removeMoved,
  type StoredBlock,
} from '../store/blocks';
import { newEntry, withBlock, withoutBlock } from '../store/entry';
import { keepVersion, moveHistory, prunedVersions, settleHistory, type Version } from '../store/history';
import { updateManifest } from '../store/manifest';
import { parseBlockName, slugOf } from '../store/names';
import type { Project } from '../store/project';
import { loadSettings } from '../store/settings';
import { rewriteEntry, shelvesOf, withStoreLock, type EntryFile, type EntryPlace } from '../store/shelves';

const DAY = 86_400_000;

/** Takes blocks out of their entries and into the history. One that was saved again since it was listed stays. */
export function pruneBlocks(project: Project, blocks: StoredBlock[]): Promise<Version[]> {
  return withStoreLock(project, async () => {
    const pruned: Version[] = [];
    for (const entry of new Map(blocks.map((block) => [block.entry.path, block.entry])).values()) {
      const chosen = blocks.filter((block) => block.entry.path === entry.path);
      let versions: Version[] = [];
      await rewriteEntry(entry, async (now) => {
        let { text } = now;
        versions = [];
        for (const block of blocksOf(now).toReversed()) {
          if (!chosen.some((other) => isSameSave(block, other))) continue;
          versions.unshift(await keepVersion(project, block, 'pruned'));
          text = withoutBlock(text, block);
        }
        return text;
      });
      pruned.push(...versions);
    }
    for (const shelf of new Map(blocks.map(({ entry }) => [entry.shelf.folder, entry.shelf])).values()) {
      await updateManifest(shelf);
    }
    return pruned;
  });
}

export async function staleBlocks(project: Project): Promise<StoredBlock[]> {
  const oldest = Date.now() - (await loadSettings(project))['store.staleDays'] * DAY;
  return (await listBlocks(project)).filter((block) => block.savedAt < oldest);
}

/** The pruned blocks that are not live again, the most recently pruned first. */
export async function restorableBlocks(project: Project): Promise<Version[]> {
  const live = new Set((await listBlocks(project)).map((block) => block.name));
  return (await prunedVersions(project)).filter((version) => !live.has(version.name));
}

/** Makes versions live again, each on the shelf that it came from. What they replace goes to the history. */
export function restoreVersions(project: Project, versions: Version[]): Promise<void> {
  return withStoreLock(project, async () => {
    const [own, shared] = await shelvesOf(project);
    const entries = await listEntries(project);
    const byEntry = new Map<string, { place: EntryPlace; restored: Version[] }>();
    for (const version of versions) {
      // In the private store, lines that came with the repository would pass for the user's own.
      const shelf = version.isShared ? shared : own;
      if (!shelf) {
        throw new DistillError('settings', `${version.name} was shared; set distill.store.folder to restore it.`);
      }
      const place = entryFor(entries, shelf, version.name);
      if (!byEntry.get(place.path)?.restored.push(version)) byEntry.set(place.path, { place, restored: [version] });
    }
    for (const { place, restored } of byEntry.values()) {
      await rewriteEntry(place, (entry) => withVersions(project, entry, restored));
    }
    const sharedNames = new Set(versions.filter(({ isShared }) => isShared).map(({ name }) => name));
    for (const block of entries.flatMap(blocksOf).filter(({ name, isShared }) => !isShared && sharedNames.has(name))) {
      await keepVersion(project, block, 'replaced');
      await removeMoved(block);
    }
    for (const { name, saveId } of versions) await settleHistory(project, name, saveId);
    for (const shelf of new Set([...byEntry.values()].map(({ place }) => (place.shelf.isShared ? shared : own)))) {
      if (shelf) await updateManifest(shelf);
    }
  });
}

async function withVersions(project: Project, entry: EntryFile, versions: Version[]): Promise<string> {
  const wanted = new Map(versions.map(({ name, text }) => [name, text]));
  const newest = new Map(
    newestFirst(blocksOf(entry))
      .toReversed()
      .map((block) => [block.name, block]),
  );
  let text = entry.text || newEntry(entry.slug, Date.now());
  // From the end, so that the places of the earlier blocks still hold.
  for (const live of [...newest.values()].sort((one, other) => other.start - one.start)) {
    const restored = wanted.get(live.name);
    if (restored === undefined) continue;
    await keepVersion(project, live, 'replaced');
    text = withBlock(text, restored, live);
  }
  for (const [name, restored] of wanted) if (!newest.has(name)) text = withBlock(text, restored);
  return text;
}

/** A bare name keeps the block in its entry. Its history goes with it, and its session goes on saving to it. */
export function renameBlock(project: Project, listed: StoredBlock, newName: string): Promise<string> {
  const { entry = slugOf(listed.entry.slug), workstream } = parseBlockName(newName);
  const name = `${entry}/${workstream}`;
  return withStoreLock(project, async () => {
    if (name === listed.name) return name;
    const blocks = await listBlocks(project);
    if (blocks.some((block) => block.name === name)) throw new DistillError('conflict', `${name} exists already.`);
    const block = blocks.find((other) => other.entry.path === listed.entry.path && isSameSave(other, listed));
    if (!block) throw changedMeanwhile(listed);
    const target = entryFor(await listEntries(project), block.entry.shelf, name);
    const isSameEntry = target.path === block.entry.path;
    await rewriteEntry(target, (now) => {
      const old = blocksOf(now).find(({ text }) => text === block.text);
      if (isSameEntry && !old) throw changedMeanwhile(block);
      return withBlock(now.text || newEntry(now.slug, Date.now()), renamed(block.text, block.anchor, workstream), old);
    });
    if (!isSameEntry) await removeMoved(block);
    await moveHistory(project, block.name, name);
    await settleHistory(project, name, block.saveId);
    await updateManifest(block.entry.shelf);
    return name;
  });
}

/** Makes exactly these lines the user's own, so that one which arrives while they are being shown is not approved. */
export function approveLines(project: Project, lines: BlockLine[]): Promise<void> {
  return withStoreLock(project, () => addApprovals(project, lines));
}

export function rebuildManifests(project: Project): Promise<void> {
  return withStoreLock(project, async () => {
    for (const shelf of await shelvesOf(project)) if (shelf) await updateManifest(shelf);
  });
}

function isSameSave(one: StoredBlock, other: StoredBlock): boolean {
  return one.anchor === other.anchor && one.savedAt === other.savedAt && one.saveId === other.saveId;
}

function changedMeanwhile({ name }: StoredBlock): DistillError {
  return new DistillError('conflict', `${name} has changed since it was listed; try again.`);
}
