import type { BlockLine } from '../checkpoint/block/format';
import { heritage, withHandEdits } from '../checkpoint/block/hand-on';
import { anchorOf, headingOf, minuteOf } from '../checkpoint/block/heading';
import { blockLines } from '../checkpoint/block/lines';
import { carriedInto, isNote, merge } from '../checkpoint/block/merge';
import { relativeTo, viewOf } from '../checkpoint/block/view';
import { checkpointOf } from '../checkpoint/checkpoint';
import { code, inline } from '../checkpoint/markdown';
import { DistillError } from '../errors';
import type { Ledger } from '../ledger/ledger';
import { clip } from '../ledger/text';
import {
  findBlock,
  listBlocks,
  listEntries,
  openBlock,
  recordOf,
  whyMissing,
  type OpenBlock,
  type StoredBlock,
} from '../store/blocks';
import { originsOf } from '../store/inheritance';
import type { Project } from '../store/project';
import { readLastSave, sessionKey, type SaveRecord } from '../store/records';
import { loadSettings } from '../store/settings';
import { listSnapshots, snapshotName, type Snapshot } from '../store/snapshots';

export interface ResumeOptions {
  /** A workstream, `entry/workstream`, an anchor or a snapshot's name. Without one, the only block of this branch. */
  name?: string;
  /** In tokens, and at most four times as many bytes. The default gives at most 9,500 bytes. */
  budget?: number;
  /** Runs no git, as a hook must not. */
  withoutGit?: boolean;
}

export interface Resumed {
  text: string;
  name: string;
  anchor: string;
  drift: string[];
  unconfirmed: number;
}

/** The text to start a fresh context from. The session that it is given to inherits the block's ledger. */
export async function resumeText(project: Project, options: ResumeOptions = {}): Promise<Resumed> {
  const snapshots = await listSnapshots(project);
  const name = options.name ?? (await obviousName(project, snapshots, options));
  const named = snapshots.find((snapshot) => snapshotName(snapshot) === name);
  return named
    ? resumeSnapshot(project, named, options)
    : resumeBlock(project, await findBlock(project, name), snapshots, options);
}

/** A session's comprehensive checkpoint, with its block's note and hand edits. It runs no git and writes nothing. */
export async function stateText(session: { ledger: Ledger; project: Project }, budget = 2375): Promise<string> {
  const { ledger, project } = session;
  const edits = (await originsOf(ledger, project))[0]?.edits;
  const edited = edits && withHandEdits(heritage(ledger), merge([], edits, ledger.rules), ledger.session);
  const corrected = edited && { ...edited, earlierPlan: undefined };
  // One that a person reworded is among their edits, and one that they deleted is gone.
  const note = edits?.lines.some(isNote) ? edits.record?.note : undefined;
  const end = note ? `\nNote of ${minuteOf(note.time)}: ${inline(clip(note.text, budget / 2))}\n` : '';
  const room = budget - Math.ceil(Buffer.byteLength(end) / 4);
  return checkpointOf({ ...ledger, ...corrected }, { mode: 'comprehensive', budget: room }).text + end;
}

async function resumeBlock(
  project: Project,
  block: StoredBlock,
  snapshots: Snapshot[],
  options: ResumeOptions,
): Promise<Resumed> {
  const opened = await openBlock(project, block);
  const { record } = opened;
  const newer = snapshots.find(
    ({ continues, savedAt }) => record && continues?.saveId === record.id && savedAt > record.savedAt,
  );
  const { driftFinder } = await import('./drift');
  const drift = record ? await (await driftFinder(project, options))(record.surroundings) : [];
  const lines = newer ? currentLines(newer.ledger, opened) : opened.lines;
  const { name, anchor, savedAt, isShared } = block;
  const later = record && (await laterUnsaved(project, record, snapshots));
  const lead = [
    introduction(name, newer?.id ?? record?.id),
    ...(newer ? [`Work went on after the save, so this is the automatic snapshot of ${minuteOf(newer.savedAt)}.`] : []),
    ...(later
      ? [`A later session on this branch was not saved: ${code(`distill resume ${snapshotName(later)}`)}.`]
      : []),
    ...(isShared ? [relativeTo(project.root)] : []),
    ...(record ? [] : ['It was not saved on this machine, so what has changed since is unknown.']),
  ];
  const heading = `## Session State — ${minuteOf(savedAt)} ${anchor}`;
  const whole = newer ? wholeView(name) : code(block.entry.path);
  const text = viewOf({ heading, lines, lead, drift, whole, root: project.root, budget: options.budget });
  return { text, name, anchor, drift, unconfirmed: lines.filter((line) => line.unconfirmed).length };
}

/** The newest session that changed files on the block's branch since, without starting from a block or writing one. */
async function laterUnsaved(
  project: Project,
  record: SaveRecord,
  snapshots: Snapshot[],
): Promise<Snapshot | undefined> {
  const branch = record.surroundings.repositories[0]?.branch ?? record.session.branch;
  for (const snapshot of snapshots) {
    const { savedAt, continues, ledger } = snapshot;
    const isLater =
      Math.min(savedAt, ledger.session.updatedAt ?? savedAt) > record.savedAt && !continues && ledger.files.length > 0;
    if (isLater && branch && ledger.session.branch === branch && !(await readLastSave(project, ledger.session)))
      return snapshot;
  }
  return undefined;
}

async function resumeSnapshot(project: Project, snapshot: Snapshot, { budget }: ResumeOptions): Promise<Resumed> {
  const { ledger, savedAt, id } = snapshot;
  const name = snapshotName(snapshot);
  const [origin] = await originsOf(ledger, project);
  const lines = currentLines(ledger, origin?.edits);
  const lead = [introduction(name, id), 'It is an automatic snapshot, so it does not say what is committed or pushed.'];
  const refusal = whyMissing(await listEntries(project));
  if (refusal) lead.push(`A saved block may have been missed: ${inline(refusal)}`);
  const text = viewOf({
    heading: headingOf(name, savedAt),
    lines,
    lead,
    whole: wholeView(name),
    root: project.root,
    budget,
  });
  const unconfirmed = lines.filter((line) => line.unconfirmed).length;
  return { text, name, anchor: anchorOf(name, savedAt), drift: [], unconfirmed };
}

/** The ledger's lines, with what only the block has: its note, its saved assets and what a person changed. */
function currentLines(ledger: Ledger, block?: OpenBlock): BlockLine[] {
  if (!block) return blockLines(ledger, {});
  const { record } = block;
  const assets = block.lines.filter((line) => !line.byHand && line.id.startsWith('asset-'));
  const fresh = [...blockLines(ledger, { note: record?.note }), ...assets];
  return merge(fresh, carriedInto(ledger.session, block), ledger.rules).lines;
}

function introduction(name: string, id?: string): string {
  const token = id ? ` (distill-resume:${id})` : '';
  return `Resuming ${code(name)}${token}. This is a record of earlier work, and the user's newest message outranks it.`;
}

function wholeView(name: string): string {
  return code(`distill resume ${name} --budget 100000`);
}

const LISTED_NAMES = 12;

async function obviousName(project: Project, snapshots: Snapshot[], { withoutGit }: ResumeOptions): Promise<string> {
  const blocks = await listBlocks(project);
  const records = await Promise.all(blocks.map((block) => recordOf(project, block)));
  const saved = new Set(records.map((record) => record && sessionKey(record.session)));
  const all = [...new Set(blocks.map((block) => block.name))];
  const unsaved = snapshots.filter((snapshot) => !saved.has(snapshot.id) && !snapshot.continues).map(snapshotName);
  const { branchOf } = await import('./drift');
  const branch = !withoutGit && (await loadSettings(project)).trusted ? await branchOf(project.root) : undefined;
  const onBranch = blocks.filter((_, at) => branch && records[at]?.surroundings.repositories[0]?.branch === branch);
  const names = [[...new Set(onBranch.map((block) => block.name))], all, unsaved].find((list) => list.length > 0);
  if (!names) {
    const refusal =
      whyMissing(await listEntries(project)) ?? (branch && (await (await import('./moved')).movedNote(project)));
    throw new DistillError(
      'not-found',
      refusal || `Nothing is saved for ${project.name} yet; \`distill save\` writes a resume block.`,
    );
  }
  if (names.length === 1 && names[0]) return names[0];
  const more = names.length > LISTED_NAMES ? ` and ${names.length - LISTED_NAMES} more` : '';
  throw new DistillError(
    'usage',
    `Name the one to resume, newest first: ${names.slice(0, LISTED_NAMES).join(', ')}${more}.`,
  );
}
