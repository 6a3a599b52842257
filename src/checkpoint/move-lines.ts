import { coreOf } from '../ledger/language/shell';
import type { Item, Ledger, Run } from '../ledger/ledger';
import { pathWithin } from '../ledger/paths';
import { clip } from '../ledger/text';
import { shortPath } from './change-lines';
import { commandText } from './command-lines';
import { nameOf } from './file-tree';
import { lastWords } from './in-hand';
import { byAge, lineOf, type Entry } from './line';
import { code, inline } from './markdown';

const MAY_CHECK = /(?<![a-z])(?:tests?|specs?|lint|build|check|verify|p?npm|yarn|bun|make|just|mise)(?![a-z])/i;
const MAY_COMMIT = /\bgit\b.{0,200}\bcommit\b/;

/** The agent's last words, reads, edits and commands, in the order in which they came. */
export function lastMoves(ledger: Ledger): Entry[] {
  const said = lastWords(ledger);
  const steps = [...ledger.files, ...ledger.commands].filter((it) => lineOf(it) > lineOf(said));
  const label = steps.length > 2 ? 'The agent said, and has worked on since' : 'The agent said';
  const moves: Entry[] = [
    ...(said ? [{ label, text: inline(said.text), source: said.source, weight: 12, general: true }] : []),
    ...lastReads(ledger),
    ...lastEdits(ledger),
    ...lastCommands(ledger),
  ];
  return moves.sort(byAge);
}

/** What was run after the agent's last words. A command that may have changed something must not be run twice. */
function lastCommands(ledger: Ledger): Entry[] {
  const { commands, steps = [], failures, lastSaid, files, requests } = ledger;
  const shown = new Set(failures.map(lineOf));
  const after = (runs: Run[], line: number): Run[] =>
    runs.filter((it) => lineOf(it) > line && !it.check && it.error === undefined && !shown.has(lineOf(it)));
  const acts = after(commands, Math.max(lineOf(lastSaid), lineOf(requests.at(-1)))).slice(-3);
  for (const act of acts) shown.add(lineOf(act));
  const looks = after(steps, Math.max(lineOf(lastSaid), lineOf(files.at(-1)))).slice(-2);
  return [...acts, ...looks].map((command) => ({
    label: 'Last ran',
    text: commandText(command, ledger),
    run: 'steps',
    joint: ', ',
    source: command.source,
    weight: acts.includes(command) ? 3 : command === looks.at(-1) ? 2.4 : 1.2,
    general: acts.includes(command),
  }));
}

/** The files that were read for the open request, which a successor is likely to need too. */
export function readsInHand({ reads, requests }: Ledger): Item[] {
  const since = requests.find(({ status }) => status === 'open')?.source.line ?? Infinity;
  return reads.filter((it) => lineOf(it) > since && !it.text.endsWith('SKILL.md')).slice(-6);
}

function lastReads(ledger: Ledger): Entry[] {
  const reads = readsInHand(ledger);
  return reads.map(({ text }) => ({
    label: 'Read for it',
    text: code(shortPath(text, ledger)),
    run: 'reads',
    joint: ', ',
    source: reads.at(-1)?.source,
    weight: 1.2,
  }));
}

/** The newest edits where no commit of the session has followed them, and those that no check has followed either. */
export function looseEdits(ledger: Ledger): { last: Item; unchecked: Item[] } | undefined {
  const { files, commands, commits, processes, session, requests } = ledger;
  const own = ({ source }: Item): boolean => source.session === session.id && !source.origin;
  // Saying that nothing was tested or committed is a claim, so whatever may have done either counts.
  const lastThat = (did: RegExp): number => lineOf(commands.findLast((it) => own(it) && did.test(it.source.quote)));
  const running = processes.findLast((it) => own(it) && coreOf(it.source.quote).purpose === 'check');
  const checked = Math.max(
    lineOf(commands.findLast((it) => it.check && own(it))),
    lineOf(running),
    lastThat(MAY_CHECK),
  );
  const committed = lineOf(commits.at(-1));
  const since = Math.max(committed, lastThat(MAY_COMMIT), lineOf(requests.at(-2)));
  const recent = files.filter(
    (it) => own(it) && it.action !== 'deleted' && pathWithin(it.text, session.cwd) && lineOf(it) > since,
  );
  const last = recent.at(-1);
  // A commit that Save Session made has no line, only its time.
  if (!last || commits.some(({ source }) => source.origin && (source.time ?? 0) >= (last.source.time ?? Infinity)))
    return undefined;
  return { last, unchecked: recent.filter((it) => lineOf(it) > checked) };
}

function lastEdits(ledger: Ledger): Entry[] {
  const { last, unchecked = [] } = looseEdits(ledger) ?? {};
  if (!last) return [];
  const { lastEdit } = ledger;
  const others = new Set(unchecked.slice(-3, -1).map(({ text }) => code(nameOf(text))));
  const unseen = unchecked.length > 0 ? 'No test, build, lint or commit' : 'No commit';
  const text = `${[...others, code(shortPath(last.text, ledger))].join(', ')}. ${unseen} has been seen since.`;
  const edited = {
    label: 'Last edited',
    text,
    run: 'edit',
    source: last.source,
    weight: 8,
    general: true,
  };
  if (unchecked.length === 0 || lastEdit?.source.line !== last.source.line) return [edited];
  return [
    edited,
    {
      ...edited,
      text: `The last edit added ${code(clip(lastEdit.text, 120))}`,
      weight: 1.5,
      general: false,
      needs: [edited],
    },
  ];
}
