import type { Line } from './line';

/** The lists that a reader would take for whole, and what their count is of. Files stand under several labels. */
const COUNTED = new Map([
  ['files', 'more changed'],
  ['commits', 'more'],
  ['todos', 'more unticked'],
  ['running', 'more'],
]);

/**
 * Gives a function that says, in the lines that were kept of `all`, where others are missing: how many of a list of
 * names, and an ellipsis in a quotation that skips some of its message or ends before its list does.
 */
export function omissionsAmong(all: Line[]): (kept: Line[]) => Map<Line, string> {
  const runs = new Map<string, Line[]>();
  for (const line of all) {
    if (!line.run || (line.joint && (!COUNTED.has(line.run) || line.needs))) continue;
    const run = runs.get(line.run) ?? [];
    runs.set(line.run, run);
    run.push(line);
  }
  return (kept) => {
    const shown = new Set(kept);
    const marks = new Map<Line, string>();
    for (const run of new Set(kept.map((line) => line.run ?? ''))) {
      const lines = runs.get(run) ?? [];
      if (COUNTED.has(run)) {
        const [missing, last] = [lines.filter((it) => !shown.has(it)).length, kept.findLast((it) => it.run === run)];
        if (missing > 0 && last) marks.set(last, ` (+${missing} ${COUNTED.get(run)})`);
      } else for (const line of beforeGaps(lines, shown)) marks.set(line, ' …');
    }
    return marks;
  };
}

function beforeGaps(message: Line[], shown: Set<Line>): Line[] {
  const last = message.findLastIndex((line) => shown.has(line));
  return message.filter((line, index) => {
    const next = message[index + 1];
    if (!shown.has(line) || !next || shown.has(next) || line.partOf || line.text.endsWith('…')) return false;
    return index < last || (!!line.lead && next.lead === line.lead);
  });
}
