import { codeKey, lineKey, parseBlock, type BlockLine } from '../../checkpoint/block/format';
import { finderIn } from '../../checkpoint/block/merge';
import { withoutControls } from '../../ledger/text';
import { redact } from '../../secrets/redact';
import { addApprovals, approvedKeys } from '../approvals';
import { blocksOf, recordOf, type StoredBlock } from '../blocks';
import type { Version } from '../history';
import { liftedIn } from '../lifted';
import type { Project } from '../project';
import { readRecord, saveFile, writeRecord } from '../records';
import { rewriteEntry, type EntryFile } from '../shelves';
import { saveInScope, type Scope } from './scope';
import { scrubbed, scrubbedBlock } from './text';

/** Takes the secrets out of the scope's blocks in an entry, and out of the facts lifted beside them. False for none. */
export async function scrubEntry(scope: Scope, listed: EntryFile): Promise<boolean> {
  const { project, known } = scope;
  if (scrubbedEntry(listed, listed.blocks, known) === listed.text) return false;
  const saves = new Set<string | undefined>();
  for (const { saveId } of listed.blocks) if (await saveInScope(scope, saveId)) saves.add(saveId);
  const ours = ({ saveId }: { saveId?: string }): boolean => saves.has(saveId);
  if (saves.size === 0 || scrubbedEntry(listed, listed.blocks.filter(ours), known) === listed.text) return false;
  return rewriteEntry(listed, async (entry) => {
    for (const block of blocksOf(entry).filter(ours)) await addKeys(project, block, known);
    return scrubbedEntry(entry, entry.blocks.filter(ours), known);
  });
}

export async function scrubVersion(scope: Scope, path: string): Promise<void> {
  const version = await readRecord<Version>(path);
  if (!version) return;
  const text = scrubbedBlock(version.text, scope.known);
  if (text === version.text || !(await saveInScope(scope, version.saveId))) return;
  await addKeys(scope.project, version, scope.known);
  await writeRecord(path, { ...version, text });
}

function scrubbedEntry(entry: EntryFile, blocks: EntryFile['blocks'], known: readonly string[]): string {
  const parts = [
    ...blocks.map(({ start, end }) => ({ start, end, scrub: scrubbedBlock })),
    ...liftedIn(entry).map(({ row: { start, end } }) => ({ start, end, scrub: scrubbed })),
  ].sort((one, other) => one.start - other.start);
  let [text, from] = ['', 0];
  for (const { start, end, scrub } of parts) {
    text += entry.text.slice(from, start) + scrub(entry.text.slice(start, end), known);
    from = end;
  }
  return text + entry.text.slice(from);
}

/**
 * Makes the record and the approvals know each line as it is about to read, or it would pass for a hand edit. The
 * old keys stay, so that a block which is not rewritten after all, or comes back through git, is read rightly too.
 */
async function addKeys(
  project: Project,
  block: Pick<StoredBlock, 'name' | 'anchor' | 'saveId' | 'text'>,
  known: readonly string[],
): Promise<void> {
  const changed = new Map<BlockLine, BlockLine>();
  for (const line of parseBlock(redact(withoutControls(block.text)))) {
    const clean = { ...line, section: scrubbed(line.section, known), text: scrubbed(line.text, known) };
    if (clean.section !== line.section || clean.text !== line.text) changed.set(line, clean);
  }
  if (changed.size === 0) return;
  const approved = await approvedKeys(project);
  await addApprovals(
    project,
    [...changed].flatMap(([old, line]) => (approved.has(lineKey(old)) ? line : [])),
  );
  const record = await recordOf(project, block);
  if (!record) return;
  const find = finderIn(record);
  // A line that was typed since keeps its id too, under which an open session already holds it.
  const added = [...changed].map(([old, line]) => ({
    ...(find(old) ?? { id: line.id, byHand: true }),
    key: lineKey(line),
    code: codeKey(line),
  }));
  await writeRecord(saveFile(project, record.id, 'json'), { ...record, lines: [...record.lines, ...added] });
}
