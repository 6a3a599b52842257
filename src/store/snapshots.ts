import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Ledger } from '../ledger/ledger';
import { namesIn } from './files';
import type { Project } from './project';
import { readRecord, writeRecord } from './records';

/** A session's ledger, kept privately in case the session never gets to save. */
export interface Snapshot {
  /** The session's key. */
  id: string;
  savedAt: number;
  /** A digest of what the session had done. */
  work: string;
  /** The block that the session last saved or resumed. */
  continues?: { name: string; saveId?: string };
  ledger: Ledger;
}

const KEPT_SNAPSHOTS = 50;

/** Call it under the store's lock. */
export async function writeSnapshot(project: Project, snapshot: Snapshot): Promise<void> {
  await writeRecord(snapshotFile(project, snapshot.id), snapshot);
  const ids = await snapshotIds(project);
  if (ids.length <= KEPT_SNAPSHOTS) return;
  const others = ids.filter((id) => id !== snapshot.id).map((id) => snapshotFile(project, id));
  const files = await Promise.all(others.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })));
  files.sort((one, other) => other.time - one.time);
  for (const { path } of files.slice(KEPT_SNAPSHOTS - 1)) await rm(path, { force: true });
}

export function readSnapshot(project: Project, id: string): Promise<Snapshot | undefined> {
  return readRecord(snapshotFile(project, id));
}

/** Newest first. */
export async function listSnapshots(project: Project): Promise<Snapshot[]> {
  const snapshots = await Promise.all((await snapshotIds(project)).map((id) => readSnapshot(project, id)));
  return snapshots.filter((snapshot) => snapshot !== undefined).sort((one, other) => other.savedAt - one.savedAt);
}

/** What `distill resume` takes for it. */
export function snapshotName({ id }: Pick<Snapshot, 'id'>): string {
  return `snapshot-${id.slice(0, 8)}`;
}

export async function snapshotIds(project: Project): Promise<string[]> {
  const names = await namesIn(join(project.folder, 'snapshots'));
  return names.flatMap((name) => /^([0-9a-f]{16})\.json$/.exec(name)?.[1] ?? []);
}

export function snapshotFile(project: Project, id: string): string {
  return join(project.folder, 'snapshots', `${id}.json`);
}
