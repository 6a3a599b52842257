import { dated } from '../checkpoint/block/dated';
import { combine, heritage, keepItems, withHandEdits } from '../checkpoint/block/hand-on';
import { lastingLines } from '../checkpoint/block/merge';
import type { SyncOutcome } from '../git/outcome';
import type { Additions } from '../ledger';
import { hasResumed } from '../ledger/journal';
import type { Commit, Inheritance, Item, Ledger, Rule, Seed } from '../ledger/ledger';
import { itemId, oneLine } from '../ledger/text';
import { redact } from '../secrets/redact';
import { blocksNamed, listBlocks, openBlock, type OpenBlock, type StoredBlock } from './blocks';
import { versionsOf } from './history';
import type { Project } from './project';
import { readHeritage, readLastSave, readSave } from './records';
import { readSnapshot } from './snapshots';

type Seeded = Pick<Ledger, 'session' | 'seeds'>;

/** A block or snapshot that a session saved or was started from. */
export interface Origin {
  /** Absent for the snapshot of a session that never had a block. */
  block?: { name: string; saveId?: string };
  /** That very version of the block, with what a person changed in it. */
  edits?: OpenBlock;
  inherited: Inheritance;
}

/** What the blocks that seeded this session hand on, with hand edits applied, and the commits of its own saves. */
export async function inheritanceFor(ledger: Seeded, project: Project): Promise<Inheritance | undefined> {
  const origins = await originsOf(ledger, project);
  if (origins.length === 0) return undefined;
  const { session } = ledger;
  const all = combine(
    origins.map(({ inherited, edits }) =>
      edits ? withHandEdits(inherited, edits, edits.record?.session ?? session) : inherited,
    ),
  );
  const isSeeded = hasResumed(ledger);
  // Only the save still knows which inherited question this answered.
  const firstRequest = all.requests?.find(({ source }) => source.session === session.id);
  // The session's own transcript knows better than its last save which of its processes and questions are over.
  const isHandedOn = (item: Item): boolean =>
    item.source.session !== session.id ||
    item.source.origin === 'edit' ||
    item === firstRequest ||
    ('status' in item && item.status === 'revoked');
  return keepItems(all, (item) => item.source.origin === 'save' || (isSeeded && isHandedOn(item)));
}

/** What a person changed among the rules of the block that this session saved. */
export async function handEditsFor({ session }: Seeded, project: Project): Promise<Additions['handEdits']> {
  const edits = (await originsOf({ session, seeds: [] }, project))[0]?.edits;
  if (!edits?.record) return undefined;
  const apply = (rules: Rule[]): Rule[] => withHandEdits({ rules }, edits, session).rules ?? rules;
  return { after: edits.record.session.lines, apply };
}

/** The ledger with the commits that a save has just made, which no transcript shows. */
export function withCommitsOf(outcomes: SyncOutcome[], ledger: Ledger, time: number): Ledger {
  const { agent, id: session, lines: line } = ledger.session;
  const made = outcomes.flatMap(({ commit }): Commit[] => {
    if (!commit) return [];
    const { hash } = commit;
    const text = oneLine(redact(commit.subject));
    const source = { agent, session, line, time, quote: `${hash} ${text}`, origin: 'save' as const };
    return [{ id: itemId('commit', hash.slice(0, 7)), text, hash, source }];
  });
  return { ...ledger, commits: [...ledger.commits, ...made] };
}

/** The session's own last save, then what seeded it since. The first gives the workstream that it continues. */
export async function originsOf(ledger: Seeded, project: Project, known?: StoredBlock[]): Promise<Origin[]> {
  const last = await readLastSave(project, ledger.session);
  const seeds = ledger.seeds.filter((seed) => seed.marks.length > 0 && seed.line > (last?.lines ?? -1));
  if (!last && seeds.length === 0) return [];
  const blocks = known ?? (await listBlocks(project));
  const origins = last ? [(await originOfSave(project, blocks, last.saveId)) ?? { block: last, inherited: {} }] : [];
  for (const seed of seeds) {
    const origin = await originOfSeed(project, blocks, seed);
    if (origin) origins.push(origin);
  }
  return origins;
}

/** A token names one save or snapshot, so it goes before an anchor, which names whatever is live now. */
async function originOfSeed(project: Project, blocks: StoredBlock[], { marks }: Seed): Promise<Origin | undefined> {
  for (const id of marks.flatMap((mark) => /^distill-resume:([0-9a-f]{16})$/.exec(mark)?.[1] ?? [])) {
    const origin = (await originOfSave(project, blocks, id)) ?? (await originOfSnapshot(project, blocks, id));
    if (origin) return origin;
  }
  const anchor = marks.find((mark) => mark.includes('compact-resume-'));
  const [block] = anchor ? blocksNamed(blocks, anchor) : [];
  return block && originOfBlock(project, block);
}

async function originOfSave(project: Project, blocks: StoredBlock[], saveId: string): Promise<Origin | undefined> {
  const live = blocks.find((block) => block.saveId === saveId);
  if (live) return originOfBlock(project, live);
  const record = await readSave(project, saveId);
  if (!record) return undefined;
  const unmarked = blocks.find(
    (block) => !block.saveId && block.name === record.name && block.anchor === record.anchor,
  );
  const version = (await versionsOf(project, record.name)).find((old) => old.saveId === saveId) ?? unmarked;
  if (version) return originOfBlock(project, { ...version, saveId });
  return { block: { name: record.name, saveId }, inherited: (await readHeritage(project, saveId)) ?? {} };
}

async function originOfSnapshot(project: Project, blocks: StoredBlock[], id: string): Promise<Origin | undefined> {
  const snapshot = await readSnapshot(project, id);
  if (!snapshot) return undefined;
  const { continues, ledger } = snapshot;
  const saved = continues?.saveId ? await originOfSave(project, blocks, continues.saveId) : undefined;
  return { block: continues, ...saved, inherited: heritage(ledger) };
}

async function originOfBlock(project: Project, block: Parameters<typeof openBlock>[1]): Promise<Origin> {
  const edits = await openBlock(project, block);
  const { record } = edits;
  return {
    block: { name: block.name, saveId: record?.id ?? block.saveId },
    edits: {
      ...edits,
      lines: record ? edits.lines.map((line) => dated(line, record.savedAt)) : lastingLines(edits.lines),
    },
    inherited: (record && (await readHeritage(project, record.id))) ?? {},
  };
}
