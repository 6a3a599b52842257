import { plainText as wordsOfLine, type BlockLine } from '../../checkpoint/block/format';
import { minuteOf } from '../../checkpoint/block/heading';
import { DistillError } from '../../errors';
import { redact } from '../../secrets/redact';
import { findBlock, listBlocks, openBlock, type StoredBlock } from '../../store/blocks';
import { versionsOf, type Version } from '../../store/history';
import type { Project } from '../../store/project';
import * as curate from '../../workflows/curate';
import { ageOf } from '../../workflows/overview';
import { plainText } from '../plain-text';
import { markOf, type BlockMark } from './listing';

export interface Earlier {
  version: Version;
  label: string;
  description: string;
  detail: string;
}

export async function blockNamed(project: Project, name: string): Promise<BlockMark> {
  return markOf(await findBlock(project, name));
}

export async function staleBlocks(project: Project): Promise<{ block: BlockMark; age: string }[]> {
  return (await curate.staleBlocks(project)).map((block) => ({ block: markOf(block), age: ageOf(block.savedAt) }));
}

export async function pruneBlocks(project: Project, marks: BlockMark[]): Promise<Version[]> {
  const wanted = new Set(marks.map(keyOf));
  const blocks = (await listBlocks(project)).filter((block) => wanted.has(keyOf(markOf(block))));
  return curate.pruneBlocks(project, blocks);
}

export async function renameBlock(project: Project, mark: BlockMark, name: string): Promise<string> {
  return curate.renameBlock(project, await blockAt(project, mark), name);
}

/** The block's redacted text, and the versions that differ from it, newest first. */
export async function historyOf(
  project: Project,
  mark: BlockMark,
): Promise<{ now: string; earlier: [Earlier, ...Earlier[]] }> {
  const now = redact((await blockAt(project, mark)).text);
  const [newest, ...older] = (await versionsOf(project, mark.name))
    .filter((version) => version.text !== now)
    .map((version) => ({
      version,
      label: minuteOf(version.savedAt),
      description: `${version.reason} ${ageOf(version.removedAt)}`,
      detail: plainText(wordsOfLine(version.text.split('\n')[2] ?? '')),
    }));
  if (!newest) throw new DistillError('not-found', `${mark.name} has no earlier version.`);
  return { now, earlier: [newest, ...older] };
}

export async function unconfirmedLines(
  project: Project,
  mark: BlockMark,
): Promise<{ line: BlockLine; label: string; description: string }[]> {
  const lines = (await openBlock(project, await blockAt(project, mark))).lines.filter((line) => line.unconfirmed);
  if (lines.length === 0) throw new DistillError('not-found', `${mark.name} has no unconfirmed line.`);
  return lines.map((line) => ({
    line,
    label: plainText(wordsOfLine(line.text)),
    description: plainText(line.section),
  }));
}

async function blockAt(project: Project, mark: BlockMark): Promise<StoredBlock> {
  const block = (await listBlocks(project)).find((it) => keyOf(markOf(it)) === keyOf(mark));
  if (!block) throw new DistillError('conflict', `${mark.name} has changed since it was listed; try again.`);
  return block;
}

function keyOf({ path, anchor, savedAt, saveId }: BlockMark): string {
  return JSON.stringify([path, anchor, savedAt, saveId]);
}
