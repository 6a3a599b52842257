import { dayOf } from '../checkpoint/block/heading';
import { overturnedIn, saidIn, type LiftedFact } from '../checkpoint/block/lift';
import { overtakenIn } from '../checkpoint/block/measures';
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

/**
 * Marks each lifted decision or number that a later one replaces, and what the agent has `withdrawn`. `current` are the
 * new block's facts, oldest first.
 */
export function withSuperseded(entry: Entry, current: LiftedFact[], withdrawn: LiftedFact[], time: number): string {
  const lifted = liftedIn(entry);
  const standing = new Set(current.map(({ text }) => text));
  const textsOf = (kind: LiftedFact['kind']): string[] => [
    ...new Set([...lifted, ...current].filter((fact) => fact.kind === kind).map(({ text }) => text)),
  ];
  const [decisions, numbers] = [textsOf('Decision'), textsOf('Number')];
  const superseded = new Set([
    ...withdrawn.map(({ text }) => text).filter((text) => !standing.has(text)),
    ...[...overturnedIn(decisions, (text) => standing.has(text))].map((place) => decisions[place]),
    ...[...overtakenIn(numbers.map(saidIn))].map((place) => numbers[place]).filter((text = '') => !standing.has(text)),
  ]);
  const ends = lifted
    .filter((line) => !line.isSuperseded && superseded.has(line.text))
    .map(({ row }) => row.start + row.text.length);
  const parts = [0, ...ends].map((start, index) => entry.text.slice(start, ends[index]));
  return parts.join(` **(superseded ${dayOf(time)})**`);
}
