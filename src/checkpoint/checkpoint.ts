import type { Ledger } from '../ledger/ledger';
import { clip, plural } from '../ledger/text';
import { fitToBudget, type Limit } from './budget';
import { leaningTowards, narrowedTo } from './focus';
import { bullets, markOf, SECTIONS, type Line } from './line';
import { code } from './markdown';
import { storyLines } from './story-lines';
import { statusLines } from './status-lines';
import { goalLines, ruleLines, taskLines } from './task-lines';
import { workLines } from './work-lines';

export const MODES = ['focused', 'comprehensive', 'minimal'] as const;
export type Mode = (typeof MODES)[number];

/** A hook can inject 10,000 characters, with a line of its own. */
const LIMITS: Record<Mode, Limit> = {
  focused: { tokens: 800 },
  comprehensive: { tokens: 2400, bytes: 9500 },
  minimal: { tokens: 150 },
};

export interface Checkpoint {
  text: string;
  tokens: number;
  leftOut: number;
}

export function checkpointOf(
  ledger: Ledger,
  { mode, task, budget }: { mode: Mode; task?: string; budget?: number },
): Checkpoint {
  const limit = budget === undefined ? LIMITS[mode] : { tokens: budget };
  const bytes = limit.bytes ?? limit.tokens * 4;
  const all = [
    ...goalLines(ledger),
    ...ruleLines(ledger),
    ...taskLines(ledger, task, bytes),
    ...storyLines(ledger, !!task),
    ...workLines(ledger, bytes),
    ...statusLines(ledger, !!task),
  ];
  const { text, tokens, leftOut } =
    mode === 'minimal'
      ? fitToBudget(essentials(all, ledger), limit, (kept, count) => renderMinimal(kept, count, ledger))
      : fitToBudget((mode === 'focused' ? narrowedTo : leaningTowards)(task, all, ledger), limit, (kept, count) =>
          render(kept, count, ledger, mode),
        );
  return { text, tokens, leftOut };
}

function render(lines: Line[], leftOut: number, ledger: Ledger, mode: Mode): string {
  const { cwd, branch, turns } = ledger.session;
  const place = `${cwd ? ` in ${code(clip(cwd, 200))}` : ''}${branch ? `, branch ${code(clip(branch, 100))}` : ''}`;
  const committedOn = ledger.commits.at(-1)?.branch;
  const moved =
    branch && committedOn && committedOn !== branch ? ` (last commit on ${code(clip(committedOn, 100))})` : '';
  const head = `## Context Checkpoint\nAs of turn ${turns}${place}${moved}. The task is at the end. Later lines outrank earlier ones; the agent's words are unverified.\n`;
  const sections = Object.entries(SECTIONS).map(([section, title]) => {
    const own = lines.filter((line) => line.section === section && !(line.partOf && lines.includes(line.partOf)));
    const groups = [...new Set(own.map(({ group }) => group))];
    const grouped = groups.flatMap((group) => own.filter((line) => line.group === group));
    return `\n### ${title}\n${own.length > 0 ? bullets(grouped, ledger) : leftOut > 0 ? '(none shown)\n' : '(none)\n'}`;
  });
  return head + sections.join('') + footer(leftOut, mode);
}

function footer(leftOut: number, mode: Mode): string {
  const more = mode === 'comprehensive' ? '--mode comprehensive --budget 9000' : '--mode comprehensive';
  return leftOut > 0 ? `\n${plural(leftOut, 'line')} left out; for more: \`distill checkpoint ${more}\`\n` : '';
}

/** The goal, the rules, where things stand and what to do: a bullet each. */
function essentials(lines: Line[], ledger: Ledger): Line[] {
  const short = (line: Line | undefined, label: string): Line[] =>
    line
      ? [{ ...line, group: undefined, needs: undefined, label, text: clip(line.text, 150), tier: line.tier ?? 1 }]
      : [];
  const having = (wanted: Line['role']): Line[] => lines.filter(({ role }) => role === wanted);
  const now = having('task').at(-1);
  const failure = having('failure').at(-1);
  const answers = having('answer');
  const latest = answers.find(({ run }) => run === answers.at(-1)?.run);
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

function renderMinimal(lines: Line[], leftOut: number, ledger: Ledger): string {
  return `## Context Checkpoint\n${bullets(lines, ledger) || '(none)\n'}${footer(leftOut, 'minimal')}`;
}
