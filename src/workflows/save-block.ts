import { plainText, renderBlock, SECTION, type BlockLine } from '../checkpoint/block/format';
import { heritage } from '../checkpoint/block/hand-on';
import { anchorOf, headingOf } from '../checkpoint/block/heading';
import { liftable } from '../checkpoint/block/lift';
import { blockLines } from '../checkpoint/block/lines';
import { carriedInto, earlierAssets, merge, writtenOf } from '../checkpoint/block/merge';
import { DistillError, messageOf } from '../errors';
import type { SyncOutcome } from '../git/outcome';
import { redact, redactKnownIn } from '../secrets/redact';
import { addApprovals } from '../store/approvals';
import {
  blocksOf,
  entryFor,
  listEntries,
  newestFirst,
  openBlock,
  removeMoved,
  type OpenBlock,
  type StoredBlock,
} from '../store/blocks';
import { newEntry, parseEntry, withBlock, withUpdated } from '../store/entry';
import { keepVersion, settleHistory } from '../store/history';
import { withCommitsOf } from '../store/inheritance';
import { withLifted, withSuperseded } from '../store/lifted';
import { manifestFile, updateManifest } from '../store/manifest';
import { parseBlockName } from '../store/names';
import {
  newSaveId,
  removeSave,
  sessionKey,
  writeLastSave,
  writeSave,
  type Note,
  type Surroundings,
} from '../store/records';
import { isWithheld, portable } from '../store/sharing';
import { rewriteEntry, shelvesOf, withStoreLock, type EntryFile } from '../store/shelves';
import { surroundingsOf } from '../store/surroundings';
import { chooseWorkstream } from '../store/workstream';
import type { Inventory } from './inventory';
import { scrubStore, type ScrubbingSession } from './scrub';
import { workOf } from './snapshot';

export interface SaveRequest {
  session: ScrubbingSession;
  inventory: Inventory;
  outcomes?: SyncOutcome[];
  name?: string;
  note?: string;
  /** Keeps the block out of the shared folder, as when nobody saw the preview. */
  isPrivate?: boolean;
  /** The block that this same save stored a moment ago. It is corrected in place: no history, no lifted facts. */
  amends?: SavedBlock;
}

export interface SavedBlock {
  /** `entry/workstream`, which `distill resume` takes. */
  name: string;
  workstream: string;
  /** With its caret. */
  anchor: string;
  file: string;
  /** The state in one line. */
  state: string;
  text: string;
  /** The workstream that another session had saved to, when this save forked it. */
  forkedFrom?: string;
  lifted: number;
  /** The files written in the repository's shared folder. */
  sharedFiles: string[];
  saveId: string;
  savedAt: number;
  /** The ids of the files and commits that the review did not find. */
  missing: string[];
  /** A secret had been typed into the old block. */
  hadSecret: boolean;
  /** Why the manifest does not list the block. */
  manifestProblem?: string;
}

/** The store could not be written. `text` is the new block, to offer to the user. */
export class UnsavedBlock extends DistillError {
  constructor(
    message: string,
    readonly text: string,
  ) {
    super('failed', message);
  }
}

/** Replaces the workstream's block in one write of its entry, keeping hand edits and lifting the old facts. */
export async function saveBlock(request: SaveRequest): Promise<SavedBlock> {
  const { session, inventory, name } = request;
  const workstream = name === undefined ? 'unsaved' : parseBlockName(name).workstream;
  const time = request.amends?.savedAt ?? Date.now();
  try {
    const surroundings = await surroundingsOf(session.ledger, inventory.repositories, inventory.processes);
    return await withStoreLock(session.project, () => store({ ...request, time, surroundings }));
  } catch (error) {
    const lines = freshLines(request, noteOf(request, time));
    throw new UnsavedBlock(messageOf(error), renderBlock(headingOf(workstream, time), lines));
  }
}

type Saving = SaveRequest & { time: number; surroundings: Surroundings };

async function store(saving: Saving): Promise<SavedBlock> {
  const { session, inventory, amends } = saving;
  const { ledger, project } = session;
  await scrubStore(session, 'save');
  const [own, shared] = await shelvesOf(project);
  const shelf = saving.isPrivate ? own : (shared ?? own);
  const entries = await listEntries(project);
  const { name, live, forkedFrom } = await chooseWorkstream(session, newestFirst(entries.flatMap(blocksOf)), {
    name: saving.name,
    branch: inventory.repositories[0]?.branch ?? ledger.session.branch,
  });

  let saved!: SavedBlock;
  await rewriteEntry(entryFor(entries, shelf, name), async (entry) => {
    const [here] = newestFirst(blocksOf(entry).filter((block) => block.name === name));
    const old = live && live.isShared !== shelf.isShared ? live : here;
    if (here && here !== old) await keepVersion(project, here, 'replaced');
    const result = await replaceBlock(saving, entry, { name, old, here });
    saved = { ...result.saved, forkedFrom: amends?.forkedFrom ?? forkedFrom };
    return result.text;
  });
  await writeLastSave(project, ledger.session, {
    saveId: saved.saveId,
    name,
    lines: ledger.session.lines,
    work: workOf(ledger),
  });
  await settleHistory(project, name, saved.saveId);
  if (amends && live?.saveId === amends.saveId) await removeSave(project, amends.saveId);
  try {
    await updateManifest(shelf);
  } catch (error) {
    // The block is stored by now, and the manifest only lists it.
    if (!(error instanceof DistillError)) throw error;
    saved.manifestProblem = error.message;
  }
  if (live && shelf.isShared && !live.isShared) await removeMoved(live);
  return saved;
}

/** Writes all that the new block depends on, and returns the entry's new text. `here` is where the block goes. */
async function replaceBlock(
  saving: Saving,
  entry: EntryFile,
  { name, old, here }: { name: string; old?: StoredBlock; here?: StoredBlock },
): Promise<{ text: string; saved: SavedBlock }> {
  const { session, amends, time, surroundings } = saving;
  const { ledger, project } = session;
  const { shelf, path } = entry;
  const opened: OpenBlock = old ? await openBlock(project, old) : { lines: [], deleted: {} };
  const { record } = opened;
  const isSameSession = record && sessionKey(record.session) === sessionKey(ledger.session);
  const note = noteOf(saving, time) ?? (isSameSession ? record.note : undefined);
  const fresh = freshLines(saving, note);
  const merged = merge([...fresh, ...earlierAssets(opened, fresh)], carriedInto(ledger.session, opened), ledger.rules);

  const isHeld = (line: BlockLine): boolean =>
    shelf.isShared && (isWithheld(line, !!old?.isShared) || !!record?.withheld.includes(line));
  const forShelf = (all: BlockLine[]): BlockLine[] =>
    shelf.isShared ? all.map((line) => ({ ...line, text: portable(line.text, project.root) })) : all;
  const lines = forShelf(merged.lines.filter((line) => !isHeld(line)));
  const alreadyLifted = new Set(record?.lifted);
  const earlier = liftable(forShelf(opened.lines));
  const facts = amends ? [] : earlier.filter((fact) => !alreadyLifted.has(fact.id));
  const takenBack = new Set(ledger.facts.filter((fact) => fact.withdrawn).map((fact) => fact.id));
  const withdrawn = earlier.filter((fact) => takenBack.has(fact.id));

  const [id, workstream] = [newSaveId(), name.slice(name.indexOf('/') + 1)];
  const anchor = anchorOf(workstream, time);
  const block = renderBlock(headingOf(workstream, time), lines, id);
  const hadSecret = !!old && redact(old.text) !== old.text;
  if (old && !amends) await keepVersion(project, old, 'replaced');
  const typed = lines.filter((line) => line.byHand && !line.unconfirmed);
  if (shelf.isShared) await addApprovals(project, typed);
  await writeSave(
    project,
    {
      ...writtenOf({ lines, deleted: merged.deleted }),
      id,
      name,
      anchor,
      savedAt: time,
      session: ledger.session,
      note,
      lifted: [...alreadyLifted, ...facts.map((fact) => fact.id)],
      withheld: merged.lines.filter(isHeld),
      sharedRules: shelf.isShared ? lines.filter((line) => line.section === SECTION.rules && !line.unconfirmed) : [],
      surroundings,
    },
    heritage(withCommitsOf(saving.outcomes ?? [], ledger, time)),
  );

  const withNew = withBlock(entry.text || newEntry(entry.slug, time), block, here);
  const lifted = withLifted(parseEntry(withNew, path), facts, time);
  const text = withUpdated(withSuperseded(parseEntry(lifted.text, path), liftable(lines), withdrawn, time), path, time);
  const saved = {
    name,
    workstream,
    anchor,
    file: path,
    state: plainText(lines.find((line) => line.section === SECTION.state)?.text ?? ''),
    text: block,
    lifted: amends?.lifted ?? lifted.count,
    sharedFiles: shelf.isShared ? [path, manifestFile(shelf)] : [],
    saveId: id,
    savedAt: time,
    missing: amends?.missing ?? [],
    hadSecret: hadSecret || !!amends?.hadSecret,
  };
  return { text, saved };
}

function freshLines({ session, inventory, outcomes, amends }: SaveRequest, note?: Note): BlockLine[] {
  const lines = blockLines(session.ledger, { inventory, outcomes, note, missing: amends?.missing });
  // A commit's subject or a gate's output can repeat a secret that only the session names.
  if (session.known?.length) redactKnownIn(lines, session.known);
  return lines;
}

function noteOf({ note, session }: SaveRequest, time: number): Note | undefined {
  return note?.trim() ? { text: redact(note, session.known), time } : undefined;
}
