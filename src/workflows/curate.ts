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
import { rewriteEntry, shelvesOf, withStoreLock } from '../store/shelves';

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
    for (const { name, text, saveId, isShared } of versions) {
      // In the private store, lines that came with the repository would pass for the user's own.
      const shelf = isShared ? shared : own;
      if (!shelf) throw new DistillError('settings', `${name} was shared; set distill.store.folder to restore it.`);
      const elsewhere = (await listBlocks(project)).filter(
        (block) => block.name === name && !block.isShared && isShared,
      );
      await rewriteEntry(entryFor(await listEntries(project), shelf, name), async (entry) => {
        const [live] = newestFirst(blocksOf(entry).filter((block) => block.name === name));
        if (live) await keepVersion(project, live, 'replaced');
        return withBlock(entry.text || newEntry(entry.slug, Date.now()), text, live);
      });
      for (const block of elsewhere) {
        await keepVersion(project, block, 'replaced');
        await removeMoved(block);
      }
      await settleHistory(project, name, saveId);
      await updateManifest(shelf);
    }
  });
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
