import type { Ledger } from '../ledger/ledger';
import { clip, plural } from '../ledger/text';
import { wordsOf } from '../ledger/words';
import { fitToBudget, type Limit } from './budget';
import { bullets, markOf, SECTIONS, type Line } from './line';
import { code } from './markdown';
import { storyLines } from './story-lines';
import { goalLines, ruleLines, subtaskLines } from './task-lines';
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

  const all = [
    ...goalLines(ledger),
    ...ruleLines(ledger),
    ...storyLines(ledger),
    ...workLines(ledger),
    ...subtaskLines(ledger, task),
  ];
  const open = ledger.requests.filter(({ status }) => status === 'open');
  const current = (open.length > 0 ? open : ledger.requests.slice(-1)).map(({ text }) => text).join(' ');
  // A short request leaves unsaid what it is part of.
  const subject = task ?? (current.length < 100 ? `${current} ${clip(ledger.goal?.text ?? '', 120)}` : current);
  const { text, tokens, leftOut } =
    mode === 'minimal'
      ? fitToBudget(essentials(all, ledger), limit, (kept, count) => renderMinimal(kept, count, ledger))
      : fitToBudget(
          rankFor(subject, all, mode, task ? Infinity : (ledger.requests.at(-1)?.source.line ?? 0)),
          limit,
          (kept, count) => render(kept, count, ledger, mode),
        );
  return { text, tokens, leftOut };
}

/**
 * Raises the lines that share the subject's rarer words. `focused` keeps only those, what holds for any task, and
 * what happened from line `since` on.
 */
function rankFor(subject: string, lines: Line[], mode: Mode, since: number): Line[] {
  const wanted = wordsOf(subject);
  const shared = lines.map((line) =>
    [...wordsOf(`${line.label} ${line.lead} ${line.text}`)].filter((word) => wanted.has(word)),
  );
  const spread = new Map<string, number>();
  for (const word of shared.flat()) spread.set(word, (spread.get(word) ?? 0) + 1);
  const bearingLines = lines.filter((line, index) => {
    const rarity = (word: string): number =>
      Math.log(1 + lines.length / (spread.get(word) ?? 1)) / Math.log(1 + lines.length);
    const bearing = Math.min(
      2,
      (shared[index] ?? []).reduce((sum, word) => sum + rarity(word), 0),
    );
    if (mode === 'comprehensive') {
      line.weight *= 1 + bearing * (since === Infinity ? 1 : 0.1);
      return true;
    }
    const recent = (line.source?.line ?? 0) >= since;
    line.weight *= line.general ? 3 : 0.5 + bearing + Number(recent);
    if (!line.general && line.tier === 1) line.tier = 2;
    return line.general || bearing > 0 || recent;
  });
  const kept = new Set(bearingLines.flatMap((line) => [line, line.needs]));
  return lines.filter((line) => kept.has(line));
}

function render(lines: Line[], leftOut: number, ledger: Ledger, mode: Mode): string {
  const { cwd, branch, turns } = ledger.session;
  const place = `${cwd ? ` in ${code(clip(cwd, 200))}` : ''}${branch ? `, branch ${code(clip(branch, 100))}` : ''}`;
  const head = `## Context Checkpoint\nAs of turn ${turns}${place}. Later lines outrank earlier ones; the agent's words are unverified.\n`;
  const sections = Object.entries(SECTIONS).map(([section, title]) => {
    const own = lines.filter((line) => line.section === section);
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
    line ? [{ ...line, group: undefined, label, text: clip(line.text, 150), tier: line.tier ?? 1 }] : [];
  const now = lines.findLast(({ label }) => label === 'Do now') ?? lines.find(({ section }) => section === 'subtask');
  const failure = lines.findLast(({ label }) => label === 'Failed when last run');
  const said = lines.filter(({ label }) => label === 'Agent');
  const latest = said.find(({ run }) => run === said.at(-1)?.run);
  const rules = lines.filter(({ section, tier }) => section === 'distillation' && tier === 0);
  return [
    ...short(
      lines.find(({ section }) => section === 'goal'),
      'Goal',
    ),
    ...rules.map((line) => ({
      ...line,
      group: undefined,
      label: 'Rules',
      run: 'rules',
      text: `${line.text}${markOf(line.source, ledger)}`,
      source: undefined,
      joint: ' ',
    })),
    ...(failure ? short(failure, 'Failing') : short(latest, 'The agent last said')),
    ...(now === failure ? [] : short(now, now?.label ?? 'Now')),
  ];
}

function renderMinimal(lines: Line[], leftOut: number, ledger: Ledger): string {
  return `## Context Checkpoint\n${bullets(lines, ledger) || '(none)\n'}${footer(leftOut, 'minimal')}`;
}
