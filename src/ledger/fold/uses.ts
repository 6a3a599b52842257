import type { At, Journal } from '../journal';
import { append, keptLine } from './keep';

export function foldUse(journal: Journal, rawName: string, at: At, skill?: true): void {
  const name = keptLine(journal, rawName, 100);
  const { uses } = journal;
  const last = uses.findLast((it) => it.name === name && it.skill === skill);
  // Uses are counted by turn, so that a rewind takes its own away.
  if (last && last.line >= (journal.turns.at(-1)?.line ?? 0)) {
    last.count++;
    return;
  }
  const oldest = uses.length > 200 ? uses.findIndex((it) => it.name === name && it.skill === skill) : -1;
  const carried = oldest < 0 ? 0 : (uses.splice(oldest, 1)[0]?.count ?? 0);
  append(uses, { line: at.line, time: at.time, name, count: carried + 1, skill }, 400);
}
