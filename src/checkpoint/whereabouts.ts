import type { Item, Ledger } from '../ledger/ledger';
import { clip, itemId } from '../ledger/text';
import { code } from './markdown';

const MOVES =
  /(?<=^|[;&] ?)(?:git (?:worktree add|switch|checkout(?![^;&|\n]{0,200}(?:-- |\.$)))|gh pr checkout) [^;&|\n>]{1,200}/m;

/** Where the work went after it began, since some agents record only the folder and branch that they started in. */
export function whereabouts({ commands, session }: Ledger): Item[] {
  const move = commands.findLast(({ exitCode, source }) => exitCode === 0 && MOVES.test(source.quote));
  const step = move && MOVES.exec(move.source.quote)?.[0].replace(/ 2$/, '');
  const last = commands.at(-1);
  const notes = [
    move && step && { text: `Last change of branch or worktree: ${code(clip(step, 160))}`, source: move.source },
    last?.cwd &&
      session.cwd &&
      last.cwd !== session.cwd && { text: `The last command ran in ${code(last.cwd)}`, source: last.source },
  ];
  return notes.flatMap((note) => (note ? [{ ...note, id: itemId('place', note.text) }] : []));
}
