import { ownWordsOf } from '../ledger/language/offers';
import type { Ledger, Request } from '../ledger/ledger';
import { clip } from '../ledger/text';
import { wordsIn, wordsOf } from '../ledger/words';
import { lineOf, type Line } from './line';

/** Raises the lines that bear on the task: by much where it was named, else by little. */
export function leaningTowards(task: string | undefined, lines: Line[], ledger: Ledger): Line[] {
  const bearingOf = bearingOn(task ?? currentSubject(ledger), lines);
  for (const line of lines) line.weight *= 1 + bearingOf(line) * (task ? 1 : 0.1);
  return lines;
}

/** The lines that bear on the task, those that hold for any task, and without a named one the newest exchange. */
export function narrowedTo(task: string | undefined, lines: Line[], ledger: Ledger): Line[] {
  const bearingOf = bearingOn(task ?? currentSubject(ledger), lines);
  const since = exchangeInHand(ledger)?.source.line ?? 0;
  // What is not committed yet belongs to the work in hand, whichever request it was changed for.
  const committed = ledger.commits.at(-1)?.source.line ?? since;
  const kept = new Set<object>();
  for (const line of lines) {
    const bearing = bearingOf(line);
    const recent = !task && (line.source?.line ?? 0) >= (line.run === 'files' ? Math.min(since, committed) : since);
    line.weight *= line.general ? 3 : 0.5 + bearing + Number(recent);
    if (!line.general && line.tier === 1) line.tier = 2;
    if (line.general || bearing > (line.chat ? 1 : 0) || recent)
      for (const it of [line, ...(line.needs ?? [])]) kept.add(it);
  }
  return lines.filter((line) => kept.has(line));
}

/** A request that the agent has not begun, or that replies to its words, is understood from the exchange before it. */
function exchangeInHand({ requests, lastSaid }: Ledger): Request | undefined {
  const last = requests.at(-1);
  if (last?.status === 'open' && ownWordsOf(last.text) !== last.text) return requests.at(-2) ?? last;
  return requests.findLast((it) => lineOf(it) < lineOf(lastSaid)) ?? last;
}

function currentSubject({ requests, goal, lastSaid }: Ledger): string {
  const open = requests.filter(({ status }) => status === 'open');
  const current = (open.length > 0 ? open : requests.slice(-1)).map(({ text }) => text).join(' ');
  // A short request leaves unsaid what it is part of.
  return current.length < 100 ? `${current} ${clip(lastSaid?.text ?? goal?.text ?? '', 240)}` : current;
}

/** From 0 to 2: how many of the subject's words a line has, the rarer ones counting for more. */
function bearingOn(subject: string, lines: Line[]): (line: Line) => number {
  const wanted = [...wordsOf(subject)];
  const spread = new Map<string, number>();
  const shared = new Map<Line, string[]>();
  const headings = new Map<string, Set<string>>();
  for (const line of lines) {
    // A file's folder stands in its label.
    const heading = `${line.run === 'files' ? line.label : ''} ${line.lead ?? ''}`;
    const around = headings.get(heading) ?? wordsOf(heading);
    headings.set(heading, around);
    const own = wordsIn(line);
    const words = wanted.filter((word) => own.has(word) || around.has(word));
    shared.set(line, words);
    for (const word of words) spread.set(word, (spread.get(word) ?? 0) + 1);
  }
  const rarity = (word: string): number =>
    Math.log(1 + lines.length / (spread.get(word) ?? 1)) / Math.log(1 + lines.length);
  return (line) =>
    Math.min(
      2,
      (shared.get(line) ?? []).reduce((sum, word) => sum + rarity(word), 0),
    );
}
