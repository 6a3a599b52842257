import { CAPTIONS } from './captions';
import type { Line } from './line';
import { omissionsAmong } from './omissions';

/** Gives a function that makes a choice of these lines into what is shown: in order, and marked where some are missing. */
export function placementAmong(all: Line[]): (chosen: Line[]) => Line[] {
  const omissionsIn = omissionsAmong(all);
  return (chosen) => {
    const [kept, omissions] = [new Set(chosen), omissionsIn(chosen)];
    const lines = chosen
      .filter(({ partOf }) => !partOf || !kept.has(partOf))
      .map((line): Line => {
        const marked = omissions.has(line) ? { ...line, text: line.text + omissions.get(line) } : line;
        return line.answers && !kept.has(line.answers) ? { ...marked, ...line.alone, answers: undefined } : marked;
      });
    return [undefined, ...Object.keys(CAPTIONS)].flatMap((group) => lines.filter((line) => line.group === group));
  };
}
