import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { BlockLine } from '../checkpoint/block/format';
import type { Written } from '../checkpoint/block/merge';
import { DistillError } from '../errors';
import type { Inheritance, SessionFacts } from '../ledger/ledger';
import { namesIn, writePrivate } from './files';
import { FORMAT } from './format';
import type { Project } from './project';
import { digestOf, readSealed, sealed } from './sealed';

/**
 * What one save knew beyond its Markdown. It is written before the block that names it, and changed only to take a
 * secret out, so a save that is killed at any point leaves a block and a record that belong together.
 */
export interface SaveRecord extends Written {
  id: string;
  name: string;
  anchor: string;
  savedAt: number;
  session: SessionFacts;
  note?: Note;
  /** The ids of the lines that were ever lifted, so that one which a person prunes from the prose stays away. */
  lifted: string[];
  /** The lines that a shared block leaves out. */
  withheld: BlockLine[];
  /** The user's rules in a shared block, from which one that a pull deletes is restored. */
  sharedRules?: BlockLine[];
  surroundings: Surroundings;
}

export interface Note {
  text: string;
  time: number;
}

/** How things stood at a save, against which drift is told. */
export interface Surroundings {
  repositories: { root: string; branch?: string; head?: string; uncommitted: number; unpushed: number }[];
  /** By path, a digest of each changed file; empty for one that did not exist. */
  files: Record<string, string>;
  /** `start` is absent up to 0.5.0, and where the system does not tell it. */
  processes: { pid: number; command: string; start?: string }[];
}

/** A session's last save. `lines` is how far its transcript went, and `work` a digest of what it had done. */
export interface LastSave {
  saveId: string;
  name: string;
  lines: number;
  work: string;
}

export function newSaveId(): string {
  return randomBytes(8).toString('hex');
}

export async function writeSave(project: Project, record: SaveRecord, heritage: Inheritance): Promise<void> {
  await writeRecord(saveFile(project, record.id, 'ledger.json'), heritage);
  await writeRecord(saveFile(project, record.id, 'json'), record);
}

export function readSave(project: Project, id: string): Promise<SaveRecord | undefined> {
  return readRecord(saveFile(project, id, 'json'));
}

export function readHeritage(project: Project, id: string): Promise<Inheritance | undefined> {
  return readRecord(saveFile(project, id, 'ledger.json'));
}

export async function saveIds(project: Project): Promise<string[]> {
  const names = await namesIn(join(project.folder, 'saves'));
  return [...new Set(names.flatMap((name) => /^([0-9a-f]{16})\.(?:ledger\.)?json$/.exec(name)?.[1] ?? []))];
}

export async function removeSave(project: Project, id: string): Promise<void> {
  for (const ending of ['json', 'ledger.json']) await rm(saveFile(project, id, ending), { force: true });
}

export function readLastSave(project: Project, session: SessionFacts): Promise<LastSave | undefined> {
  return readRecord(lastSaveFile(project, session));
}

export function writeLastSave(project: Project, session: SessionFacts, last: LastSave): Promise<void> {
  return writeRecord(lastSaveFile(project, session), last);
}

export function sessionKey({ agent, id }: Pick<SessionFacts, 'agent' | 'id'>): string {
  return digestOf(`${agent}\n${id}`);
}

export function writeRecord(path: string, content: object): Promise<void> {
  return writePrivate(path, sealed({ format: FORMAT, ...content }));
}

export async function readRecord<Shape>(path: string): Promise<Shape | undefined> {
  const record = await readSealed<(Shape & { format?: unknown }) | null>(path);
  if (record === undefined || record?.format === FORMAT) return record;
  throw new DistillError('bad-input', `${path} is not in format ${FORMAT}; update Session Distiller, or delete it.`);
}

export function saveFile(project: Project, id: string, ending: string): string {
  return join(project.folder, 'saves', `${id}.${ending}`);
}

export function lastSaveFile(project: Project, session: SessionFacts): string {
  return join(project.folder, 'last-saves', `${sessionKey(session)}.json`);
}
