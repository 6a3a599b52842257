import type { Item, Ledger } from '../ledger/ledger';
import { clip, itemId } from '../ledger/text';
import { lineOf } from './line';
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

/** A note for the session's branch, where the newest commit or switch names another. */
export function otherBranch({ commands, commits, session }: Ledger): string {
  const [commit, move] = [commits.at(-1), commands.findLast(({ branch }) => branch)];
  const [words, branch] =
    lineOf(move) > lineOf(commit) ? ['last switched to', move?.branch] : ['last commit on', commit?.branch];
  return branch && branch !== session.branch ? ` (${words} ${code(clip(branch, 100))})` : '';
}
