import type { Ledger } from '../ledger/ledger';
import { CAPTIONS } from './captions';
import { byAge, type Line } from './line';

/**
 * The chosen lines under their captions, in the order in which they are shown. An exchange is shown only where both
 * sides were chosen: half of one reads as a scrap of chat, so it goes to the place that its line names.
 */
export function placed(chosen: Line[], ledger: Ledger): Line[] {
  const kept = new Set<object>(chosen);
  const shown = chosen.filter(({ partOf }) => !partOf || !kept.has(partOf));
  const talk = talkIn(shown, kept);
  const isAlone = (line: Line): boolean =>
    !!line.alone && (line.answers ? !kept.has(line.answers) : !talk.has(line.run));
  const moved = shown.filter(isAlone).map((line): Line => ({ ...line, ...line.alone }));
  const all = [...shown.filter((line) => !isAlone(line)), ...moved];
  return [undefined, ...Object.keys(CAPTIONS)].flatMap((group) => {
    const members = all.filter((line) => line.group === group);
    return moved.some((line) => line.group === group) ? members.sort(byAge(ledger)) : members;
  });
}

/** The runs of the user's messages that have an answer, and of those that one of them follows or is followed by. */
function talkIn(shown: Line[], kept: Set<object>): Set<string | undefined> {
  const runs = new Set(shown.flatMap(({ answers }) => (answers && kept.has(answers) ? [answers.run] : [])));
  const requests = shown.filter(({ answers, follows }) => !answers && follows);
  for (const { run, follows, alone } of requests.toReversed()) if (!alone || runs.has(run)) runs.add(follows?.run);
  for (const { run, follows } of requests) if (runs.has(follows?.run)) runs.add(run);
  return runs;
}
