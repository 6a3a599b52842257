import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { renamed } from '../checkpoint/block/heading';
import { redact } from '../secrets/redact';
import type { StoredBlock } from './blocks';
import { namesIn } from './files';
import { slugOf } from './names';
import type { Project } from './project';
import { readRecord, removeSave, writeRecord } from './records';
import { digestOf } from './sealed';

/** A block as it was when it was replaced or pruned, redacted. */
export interface Version {
  name: string;
  /** Counts up within the workstream. */
  number: number;
  anchor: string;
  text: string;
  saveId?: string;
  isShared: boolean;
  savedAt: number;
  reason: 'replaced' | 'pruned';
  removedAt: number;
}

export const KEPT_VERSIONS = 20;

/** Call it under the store's lock, before the block is taken out of its entry. */
export async function keepVersion(project: Project, block: StoredBlock, reason: Version['reason']): Promise<Version> {
  const { name, anchor, saveId, savedAt, isShared } = block;
  const text = redact(block.text);
  const [newest] = await versionNumbers(project, name);
  const last = newest === undefined ? undefined : await readRecord<Version>(versionFile(project, name, newest));
  // A save that was killed or had to start again has kept this text already.
  const number = (newest ?? 0) + (last?.text === text ? 0 : 1);
  const version = { name, number, anchor, text, saveId, isShared, savedAt, reason, removedAt: Date.now() };
  await writeRecord(versionFile(project, name, number), version);
  return version;
}

/** Newest first. */
export async function versionsOf(project: Project, name: string): Promise<Version[]> {
  const numbers = await versionNumbers(project, name);
  const versions = await Promise.all(numbers.map((number) => readRecord<Version>(versionFile(project, name, number))));
  return versions.filter((version) => version !== undefined);
}

/** The last version of each workstream that was pruned, the most recent first. Some may be live again. */
export async function prunedVersions(project: Project): Promise<Version[]> {
  const pruned: Version[] = [];
  for (const files of await versionFiles(project)) {
    const newest = files.at(-1);
    const version = newest ? await readRecord<Version>(newest) : undefined;
    if (version?.reason === 'pruned') pruned.push(version);
  }
  return pruned.sort((one, other) => other.removedAt - one.removedAt);
}

/** A list for each workstream, oldest first. */
export async function versionFiles(project: Project): Promise<string[][]> {
  const root = join(project.folder, 'history');
  const files: string[][] = [];
  for (const folder of await namesIn(root)) {
    const names = (await namesIn(join(root, folder))).filter((name) => VERSION_FILE.test(name));
    files.push(names.map((name) => join(root, folder, name)));
  }
  return files;
}

/** Notes the live block's save, for when a person deletes its mark, and drops the versions past the limit. */
export async function settleHistory(project: Project, name: string, saveId: string | undefined): Promise<void> {
  await writeRecord(liveFile(project, name), { saveId });
  if ((await versionNumbers(project, name)).length <= KEPT_VERSIONS) return;
  const versions = await versionsOf(project, name);
  const needed = new Set([saveId, ...versions.slice(0, KEPT_VERSIONS).map((version) => version.saveId)]);
  for (const version of versions.slice(KEPT_VERSIONS)) {
    if (version.saveId && !needed.has(version.saveId)) await removeSave(project, version.saveId);
    await rm(versionFile(project, name, version.number), { force: true });
  }
}

export async function liveSaveId(project: Project, name: string): Promise<string | undefined> {
  return (await readRecord<{ saveId?: string }>(liveFile(project, name)))?.saveId;
}

/** Puts a workstream's versions after any that the new name had before. */
export async function moveHistory(project: Project, from: string, to: string): Promise<void> {
  const workstream = to.slice(to.indexOf('/') + 1);
  let [number = 0] = await versionNumbers(project, to);
  for (const version of (await versionsOf(project, from)).toReversed()) {
    const [anchor, text] = [version.anchor, version.text].map((old) => renamed(old, version.anchor, workstream));
    await writeRecord(versionFile(project, to, ++number), { ...version, name: to, number, anchor, text });
  }
  await rm(folderOf(project, from), { recursive: true, force: true });
}

const VERSION_FILE = /^\d{8}\.json$/;

async function versionNumbers(project: Project, name: string): Promise<number[]> {
  const names = (await namesIn(folderOf(project, name))).filter((file) => VERSION_FILE.test(file));
  return names.map((file) => Number.parseInt(file, 10)).toReversed();
}

function versionFile(project: Project, name: string, number: number): string {
  return join(folderOf(project, name), `${String(number).padStart(8, '0')}.json`);
}

function liveFile(project: Project, name: string): string {
  return join(folderOf(project, name), 'live.json');
}

function folderOf(project: Project, name: string): string {
  return join(project.folder, 'history', `${slugOf(name)}-${digestOf(name).slice(0, 8)}`);
}
