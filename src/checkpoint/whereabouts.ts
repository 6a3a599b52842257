import { isExperiment } from '../ledger/language/git';
import type { Item, Ledger } from '../ledger/ledger';
import { pathWithin } from '../ledger/paths';
import { clip, itemId } from '../ledger/text';
import { nameOf } from './file-tree';
import { lineOf } from './line';
import { code } from './markdown';

const MOVES =
  /(?<=^|[;&] ?)(?:git (?:worktree add|switch|checkout(?![^;&|\n]{0,200}(?:-- |\.$)))|gh pr checkout) [^;&|\n>]{1,200}/m;

/**
 * Where the work went after it began, since some agents record only the folder and branch that they started in.
 * `isBrief` names a sub-folder from the session's own.
 */
export function whereabouts({ commands, steps, session, files }: Ledger, isBrief = false): Item[] {
  const move = commands.findLast(
    ({ exitCode, error, source }) =>
      exitCode === 0 && !error && MOVES.test(source.quote) && !isExperiment(source.quote),
  );
  const moved = move && MOVES.exec(move.source.quote)?.[0].replace(/ 2$/, '');
  const [command, step] = [commands.at(-1), steps?.at(-1)];
  const last = lineOf(step) > lineOf(command) && !command?.source.origin ? step : command;
  // A worktree may be made for a subagent or for one commit, while the work goes on where it was.
  const tree = /^git worktree add (?:-[bB] \S+ |-\S+ )*(\S+)/.exec(moved ?? '')?.[1];
  const edit = files.at(-1);
  const isLeft = tree && edit && lineOf(edit) > lineOf(move) && !edit.text.includes(nameOf(tree.replace(/\W+$/, '')));
  const nearer = (folder: string): string => (isBrief && pathWithin(folder, session.cwd)) || folder;
  const notes = [
    move &&
      moved &&
      !isLeft && { text: `Last change of branch or worktree: ${code(clip(moved, 160))}`, source: move.source },
    last?.cwd &&
      session.cwd &&
      last.cwd !== session.cwd && { text: `The last command ran in ${code(nearer(last.cwd))}`, source: last.source },
  ];
  return notes.flatMap((note) => (note ? [{ ...note, id: itemId('place', note.text) }] : []));
}

/** The session's branch in words. What git printed last comes first where it switched in the session's own folder. */
export function branchText(ledger: Ledger, lead = ', branch '): string {
  const { commands, commits, session } = ledger;
  const named = (branch: string): string => code(clip(branch, 100));
  const [commit, move] = [commits.at(-1), commands.findLast(({ branch }) => branch)];
  const newest = lineOf(move) > lineOf(commit) ? move?.branch : commit?.branch;
  if (!newest || newest === session.branch) return session.branch ? lead + named(session.branch) : '';
  if (newest === move?.branch && move.cwd === session.cwd) {
    return `, last switched to branch ${named(newest)}${session.branch ? ` (recorded as ${named(session.branch)})` : ''}`;
  }
  const words = newest === commit?.branch ? 'last commit on' : 'elsewhere switched to';
  return session.branch ? `${lead}${named(session.branch)} (${words} ${named(newest)})` : '';
}
