import type { Ledger } from '../ledger/ledger';
import { markOf } from './bullets';
import type { Line } from './line';
import { inline, shortened } from './markdown';

/** The goal, the rules, where things stand and what to do: a bullet each. */
export function essentials(lines: Line[], ledger: Ledger): Line[] {
  const short = (line: Line | undefined, label: string): Line[] =>
    line
      ? [{ ...line, group: undefined, needs: undefined, label, text: shortened(line.text, 150), tier: line.tier ?? 1 }]
      : [];
  const having = (wanted: Line['role']): Line[] => lines.filter(({ role }) => role === wanted);
  const now = having('task').at(-1);
  const failure = having('failure').at(-1);
  const { lastSaid } = ledger;
  const latest = lastSaid && {
    section: 'state' as const,
    text: inline(lastSaid.text),
    source: lastSaid.source,
    weight: 1,
  };
  return [
    ...short(having('goal')[0], 'Goal'),
    ...having('rule').map((line) => ({
      ...line,
      group: undefined,
      label: 'Rules',
      run: 'rules',
      text: `${line.text}${markOf(line.source, ledger)}`,
      source: undefined,
      joint: ' ',
    })),
    ...(failure ? short(failure, 'Failing') : short(latest, 'The agent last said')),
    ...short(now, now?.label ?? 'Now'),
  ];
}
