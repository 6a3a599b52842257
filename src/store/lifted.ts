import { dayOf } from '../checkpoint/block/heading';
import { overturnedIn, type LiftedFact } from '../checkpoint/block/lift';
import type { Row } from '../checkpoint/block/outline';
import { gapAfter, inLineBreaksOf, type Entry } from './entry';

const HEADING = '## Lifted Facts';
const LINE = /^[-*+] \d{4}-\d\d-\d\d · (\w+) · (.*)/;
const SUPERSEDED = / \*\*\(superseded \d{4}-\d\d-\d\d\)\*\*\s*$/;

/** A dated line of an entry's prose. `line` counts from 1. */
export interface LiftedLine {
  row: Row;
  line: number;
  kind: string;
  text: string;
  isSuperseded: boolean;
}

export function liftedIn({ rows, blocks }: Entry): LiftedLine[] {
  let next = 0;
  return rows.flatMap((row, index) => {
    while ((blocks[next]?.end ?? Infinity) <= row.start) next++;
    const [, kind, text] = (!row.fence && LINE.exec(row.text)) || [];
    if (!kind || !text || (blocks[next]?.start ?? Infinity) <= row.start) return [];
    const words = text.replace(SUPERSEDED, '').trimEnd();
    return [{ row, line: index + 1, kind, text: words, isSuperseded: SUPERSEDED.test(text) }];
  });
}

/** Adds the facts that the prose lacks, under one heading above the blocks. `count` is how many that was. */
export function withLifted(entry: Entry, facts: LiftedFact[], time: number): { text: string; count: number } {
  const present = liftedIn(entry);
  const known = new Set(present.map((line) => line.text));
  const lines = facts
    .filter((fact) => !known.has(fact.text) && known.add(fact.text))
    .map((fact) => `- ${dayOf(time)} · ${fact.kind} · ${fact.text}\n`);
  if (lines.length === 0) return { text: entry.text, count: 0 };

  const { text, rows, blocks } = entry;
  const last = present.at(-1)?.row ?? rows.find((row) => row.level > 0 && row.text.trimEnd() === HEADING);
  const at = last?.end ?? blocks[0]?.start ?? text.length;
  const before = text.slice(0, at);
  const addition = last
    ? `${before.endsWith('\n') ? '' : '\n'}${lines.join('')}`
    : `${gapAfter(before)}${HEADING}\n\n${lines.join('')}${at < text.length ? '\n' : ''}`;
  return { text: before + inLineBreaksOf(text, addition) + text.slice(at), count: lines.length };
}

/** Marks each lifted decision that a later one overturns. `decisions` are the new block's, oldest first. */
export function withSuperseded(entry: Entry, decisions: LiftedFact[], time: number): string {
  const lifted = liftedIn(entry).filter((line) => line.kind === 'Decision');
  const inOrder = [...new Set([...lifted, ...decisions].map(({ text }) => text))];
  const current = new Set(decisions.map(({ text }) => text));
  const overturned = new Set([...overturnedIn(inOrder, (text) => current.has(text))].map((place) => inOrder[place]));
  const ends = lifted
    .filter((line) => !line.isSuperseded && overturned.has(line.text))
    .map(({ row }) => row.start + row.text.length);
  const parts = [0, ...ends].map((start, index) => entry.text.slice(start, ends[index]));
  return parts.join(` **(superseded ${dayOf(time)})**`);
}
