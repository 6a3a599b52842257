import type { Rule, SessionFacts } from '../../ledger/ledger';
import { dated } from './dated';
import { codeKey, CURRENT, lineKey, ofSession, parseBlock, SECTION, SECTIONS, type BlockLine } from './format';
import { recurs } from './occurrence';

/** What a save wrote, as much as it takes to tell later what a person changed. It holds no text. */
export interface Written {
  lines: WrittenLine[];
  deleted: Deleted;
}

export type WrittenLine = Pick<BlockLine, 'id' | 'givenAt' | 'worth' | 'byHand' | 'unconfirmed'> & {
  key: string;
  /** Absent in the records of 0.3.0 and earlier. */
  code?: string;
};

/** The ids of the lines that a person deleted or reworded, each with the `givenAt` of those lines, one a row. Empty means all. */
export type Deleted = Record<string, string>;

/** A block as it stands now. */
export interface Edited {
  lines: BlockLine[];
  deleted: Deleted;
}

export function writtenOf({ lines, deleted }: Edited): Written {
  const written = lines.map((line) => {
    const { id, givenAt, worth, byHand, unconfirmed } = line;
    return { key: lineKey(line), code: codeKey(line), id, givenAt, worth, byHand, unconfirmed };
  });
  return { lines: written, deleted };
}

/** Compares a stored block with what was written. Without that record, every line is a person's. */
export function editsIn(block: string, written: Written = { lines: [], deleted: {} }): Edited {
  const find = finderIn(written);
  const lines = parseBlock(block).map((line): BlockLine => ({
    ...line,
    ...(find(line) ?? { byHand: true }),
  }));
  const deleted = { ...written.deleted };
  const standing = new Set(lines.map(identityOf));
  for (const { id } of lines) if (!recurs(id)) delete deleted[id];
  for (const { id, givenAt = '' } of written.lines.filter((line) => !standing.has(identityOf(line)))) {
    deleted[id] = recurs(id) && givenAt && deleted[id] ? `${deleted[id]}\n${givenAt}` : givenAt;
  }
  return { lines, deleted };
}

/** Gives a function that finds what was written for a line, unless a person has changed it. */
export function finderIn({ lines }: Written): (line: BlockLine) => WrittenLine | undefined {
  const byKey = new Map(lines.map((line) => [`${line.key} ${line.code ?? '?'}`, line]));
  return (line) => {
    const key = lineKey(line);
    return byKey.get(`${key} ${codeKey(line)}`) ?? byKey.get(`${key} ?`);
  };
}

/**
 * The new lines with a person's changes: what they deleted stays out, and what they wrote keeps its place.
 * A rule that they wrote goes only once they have revoked it in a session.
 */
export function merge(fresh: BlockLine[], old: Edited, rules: Rule[]): Edited {
  const revoked = new Set(
    rules.filter((rule) => rule.status === 'revoked' && givenAtOf(rule) === BY_HAND).map((rule) => rule.id),
  );
  const isKept = (line: BlockLine): boolean => !!line.byHand && !revoked.has(line.id);
  const ownIds = new Set(old.lines.filter((line) => isKept(line) && !line.unconfirmed).map((line) => line.id));
  const isShown = (line: BlockLine): boolean => !ownIds.has(line.id) && !isDeleted(line, old.deleted);
  const isStepOver = fresh.some(
    (line) => line.section === SECTION.progress && line.text.includes(CURRENT) && !isShown(line),
  );
  const generated = fresh.filter((line) => isShown(line) && !(isStepOver && isStep(line)));
  // A line whose occurrence is gone, or was not recorded (up to 0.5.0), gives its followers to the last with its id.
  const places = new Map(generated.flatMap((line) => placesOf(line).map((place) => [place, line])));

  const followers = new Map<BlockLine | undefined, BlockLine[]>();
  const leaders = new Map<string, BlockLine>();
  for (const line of old.lines) {
    const [exact, alike] = placesOf(line);
    const successor = line.byHand ? undefined : (places.get(exact) ?? places.get(alike));
    if (successor) leaders.set(line.section, successor);
    if (!isKept(line)) continue;
    const leader = leaders.get(line.section);
    const list = followers.get(leader) ?? [];
    list.push(line.section === SECTION.rules ? { ...line, givenAt: BY_HAND } : unmarked(line));
    followers.set(leader, list);
  }
  const withFollowers = (line: BlockLine): BlockLine[] => [line, ...(followers.get(line) ?? [])];
  const leads = (line: BlockLine): boolean => isNote(line) || line.section === SECTION.state;
  const lines = [
    ...generated.filter(leads).flatMap(withFollowers),
    ...(followers.get(undefined) ?? []),
    ...generated.filter((line) => !leads(line)).flatMap(withFollowers),
  ];
  return { lines, deleted: old.deleted };
}

/** What of an old block goes into one that `session` writes. A source in a person's line is still the old session's. */
export function carriedInto(
  session: SessionFacts,
  old: Edited & { record?: { session: SessionFacts; savedAt: number } },
): Edited {
  const { record } = old;
  if (!record) return { ...old, lines: lastingLines(old.lines) };
  const writer = record.session.id;
  const lines = old.lines.map((line) => dated(line, record.savedAt));
  if (writer === session.id) return { ...old, lines };
  const cited = (text: string): string => text.replace(/(?<= \[L\d{1,9})(?=\]$)/m, ofSession(writer));
  return { ...old, lines: lines.map((line) => (line.byHand ? { ...line, text: cited(line.text) } : line)) };
}

/** The copies that earlier saves made of scratch files, but for those that `fresh` has a newer copy of. */
export function earlierAssets(old: Edited, fresh: BlockLine[]): BlockLine[] {
  const copied = ({ id, text, byHand }: BlockLine): string | undefined =>
    id.startsWith('asset-') && !byHand ? /^. (`.{1,1000}?`) is copied to /.exec(text)?.[1] : undefined;
  const newer = new Set([undefined, ...fresh.map(copied)]);
  return old.lines.filter((line) => !newer.has(copied(line)));
}

/** Of a block that no save of ours wrote, what a save keeps: the rest described a moment that has passed. */
export function lastingLines(lines: BlockLine[]): BlockLine[] {
  const { rules, decisions, numbers, gotchas, access, pending } = SECTION;
  const lasting: string[] = [rules, decisions, numbers, gotchas, access, pending];
  return lines.filter(({ section }) => lasting.includes(section) || !SECTIONS.includes(section));
}

export function isDeleted({ id, givenAt }: Pick<BlockLine, 'id' | 'givenAt'>, deleted: Deleted): boolean {
  const at = deleted[id];
  return at !== undefined && (at === '' || givenAt === undefined || at.split('\n').includes(givenAt));
}

export function givenAtOf({ source }: Rule): string {
  return source.line === 0 && source.time === undefined ? BY_HAND : `${source.session}:${source.line || source.time}`;
}

const BY_HAND = 'edit';

/** Which step is current is for the new block to say. */
function unmarked(line: BlockLine): BlockLine {
  return line.section === SECTION.progress ? { ...line, text: line.text.replace(CURRENT, '') } : line;
}

export function isNote(line: BlockLine): boolean {
  return line.id.startsWith('note-');
}

/** Our own line that says to go on with the current step. */
export function isStep(line: BlockLine): boolean {
  return line.id.startsWith('step-');
}

function identityOf({ id, givenAt }: Pick<BlockLine, 'id' | 'givenAt'>): string {
  return recurs(id) ? `${id} ${givenAt}` : id;
}

function placesOf(line: BlockLine): [exact: string, alike: string] {
  return [`${line.section}\n${identityOf(line)}`, `${line.section}\n${line.id}`];
}
