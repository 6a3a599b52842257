import { plainText as wordsOfLine, SECTION } from '../../checkpoint/block/format';
import { minuteOf } from '../../checkpoint/block/heading';
import { plural } from '../../ledger/text';
import { redact } from '../../secrets/redact';
import { blocksOf, listBlocks, listEntries, newestFirst, whyMissing, type StoredBlock } from '../../store/blocks';
import type { Version } from '../../store/history';
import { liftedIn, type LiftedLine } from '../../store/lifted';
import type { Project } from '../../store/project';
import type { EntryFile } from '../../store/shelves';
import { listSnapshots, snapshotName, type Snapshot } from '../../store/snapshots';
import { restorableBlocks } from '../../workflows/curate';
import { ageOf, marksOf, summarise, type BlockSummary } from '../../workflows/overview';
import type { Listed } from '../listed';
import { plainText } from '../plain-text';

export interface ListedInStore extends Listed {
  detail?: string;
  subject: Subject;
}

/** What a row stands for, and so what a command on it acts on. */
export type Subject =
  | { kind: 'block'; project: Project; block: BlockMark }
  | { kind: 'snapshot'; project: Project; name: string }
  | { kind: 'pruned'; project: Project; version: Version }
  | { kind: 'place'; path: string; line: number };

/** Tells one save of a block from any other, without its text. */
export type BlockMark = Pick<StoredBlock, 'name' | 'workstream' | 'anchor' | 'savedAt' | 'saveId' | 'line'> & {
  path: string;
};

export async function listStore(
  project: Project,
): Promise<{ entries: (ListedInStore & { id: string })[]; snapshots: ListedInStore[]; pruned: ListedInStore[] }> {
  return {
    entries: (await listEntries(project)).map(listedEntry),
    snapshots: await listedSnapshots(project),
    pruned: (await restorableBlocks(project)).map((version) => listedPruned(project, version)),
  };
}

/** Only the blocks from `from` to `to`, newest first, are opened; `count` is how many there are. */
export async function listEntry(
  project: Project,
  path: string,
  [from, to]: [number, number],
): Promise<{ problem?: string; count: number; blocks: ListedInStore[]; lifted: ListedInStore[] }> {
  const entry = (await listEntries(project)).find((it) => it.path === path);
  if (!entry) return { count: 0, blocks: [], lifted: [] };
  const summaries = await summarise(project, newestFirst(blocksOf(entry)).slice(from, to));
  return {
    problem: whyMissing([entry]),
    count: entry.blocks.length,
    blocks: summaries.map((it) => listedBlock(project, it)),
    lifted: from === 0 ? liftedIn(entry).map((fact) => listedFact(entry, fact)) : [],
  };
}

/** Under their whole names, for a list that has no entries. */
export async function listedBlocks(project: Project): Promise<ListedInStore[]> {
  return (await summarise(project, await listBlocks(project))).map((summary) => {
    const state = summary.lines.find((line) => line.section === SECTION.state)?.text ?? '';
    const words = { label: plainText(summary.block.name), detail: plainText(stateWords(state)) };
    return { ...listedBlock(project, summary), ...words };
  });
}

export async function listedSnapshots(project: Project): Promise<ListedInStore[]> {
  return (await listSnapshots(project)).map((snapshot) => listedSnapshot(project, snapshot));
}

export function markOf({ name, workstream, anchor, savedAt, saveId, line, entry }: StoredBlock): BlockMark {
  return { name, workstream, anchor, savedAt, saveId, line, path: entry.path };
}

function listedEntry(entry: EntryFile): ListedInStore & { id: string } {
  const { path, blocks, shelf, title, slug } = entry;
  const problem = whyMissing([entry]);
  const facts = [plural(blocks.length, 'block'), shelf.isShared && 'shared', problem && 'needs repair'];
  return {
    id: path,
    label: plainText(redact(title ?? slug)),
    description: facts.filter(Boolean).join(' · '),
    tooltip: problem ?? path,
    icon: problem ? 'warning' : shelf.isShared ? 'repo' : 'book',
    needsAttention: Boolean(problem),
    contextValue: 'entry',
    subject: { kind: 'place', path, line: 1 },
  };
}

function listedBlock(project: Project, summary: BlockSummary): ListedInStore {
  const { block, lines, branch, drift, unconfirmed } = summary;
  const state = lines.find((line) => line.section === SECTION.state && !line.unconfirmed);
  const tooltip = [
    `${block.name}, saved ${minuteOf(block.savedAt)}`,
    state && stateWords(state.text),
    summary.problem,
    ...drift.map(wordsOfLine),
  ];
  return {
    id: `${block.entry.path}:${block.line}:${block.anchor}`,
    label: plainText(block.workstream),
    description: plainText(
      [ageOf(block.savedAt), branch !== block.workstream && branch, ...marksOf(summary)].filter(Boolean).join(' · '),
    ),
    tooltip: tooltip.flatMap((text) => (text ? plainText(text, 600) : [])).join('\n'),
    icon: unconfirmed > 0 ? 'workspace-unknown' : 'bookmark',
    needsAttention: unconfirmed > 0,
    contextValue: unconfirmed > 0 ? 'block-unconfirmed' : 'block',
    subject: { kind: 'block', project, block: markOf(block) },
  };
}

/** A list draws no Markdown. */
function stateWords(line: string): string {
  return wordsOfLine(line)
    .replace(/^\*\*State:\*\* /, '')
    .replaceAll('`', '');
}

function listedFact({ path }: EntryFile, { kind, text, line, isSuperseded }: LiftedLine): ListedInStore {
  const words = wordsOfLine(redact(text));
  return {
    label: plainText(words, 120),
    description: isSuperseded ? `${kind} · superseded` : kind,
    tooltip: plainText(words, 1000),
    icon: isSuperseded ? 'circle-slash' : 'lightbulb',
    subject: { kind: 'place', path, line },
  };
}

function listedSnapshot(project: Project, snapshot: Snapshot): ListedInStore {
  const { session, goal } = snapshot.ledger;
  const name = snapshotName(snapshot);
  return {
    id: `${project.root}:${name}`,
    label: plainText(session.title ?? goal?.text ?? name, 80),
    description: plainText([ageOf(snapshot.savedAt), session.branch, session.agent].filter(Boolean).join(' · ')),
    tooltip: `${name}, taken automatically ${minuteOf(snapshot.savedAt)}`,
    icon: 'device-camera',
    contextValue: 'snapshot',
    subject: { kind: 'snapshot', project, name },
  };
}

function listedPruned(project: Project, version: Version): ListedInStore {
  return {
    label: plainText(version.name),
    description: `pruned ${ageOf(version.removedAt)}`,
    icon: 'history',
    contextValue: 'pruned',
    subject: { kind: 'pruned', project, version },
  };
}
