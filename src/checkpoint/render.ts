import type { Ledger } from '../ledger/ledger';
import { clip, plural } from '../ledger/text';
import type { Mode } from './checkpoint';
import { bullets } from './bullets';
import { SECTIONS, type Line } from './line';
import { code } from './markdown';
import { branchText } from './whereabouts';

export function render(lines: Line[], leftOut: number, ledger: Ledger, mode: Mode): string {
  const body =
    mode === 'minimal'
      ? bullets(lines, ledger) || '(none)\n'
      : preface(ledger, lines) + sections(lines, leftOut, ledger);
  return `## Context Checkpoint\n${body}${footer(leftOut, mode)}`;
}

function preface(ledger: Ledger, lines: Line[]): string {
  const { cwd, turns } = ledger.session;
  const place = `${cwd ? ` in ${code(clip(cwd, 200))}` : ''}${branchText(ledger)}`;
  const isAnswered = lines.some(({ role, label }) => role === 'task' && !label);
  const task = isAnswered ? 'The last request has been answered.' : 'The task comes last.';
  const newer = lines.some(({ source }) => source && source.line < 0) ? "this session's, then higher L" : 'higher L';
  return `As of turn ${turns}${place}. ${task} Newer lines (${newer}) outrank older; the agent's words are unverified.\n`;
}

function sections(lines: Line[], leftOut: number, ledger: Ledger): string {
  const texts = Object.entries(SECTIONS).map(([section, title]) => {
    const own = lines.filter((line) => line.section === section);
    return `\n### ${title}\n${bullets(own, ledger) || (leftOut > 0 ? '(none shown)\n' : '(none)\n')}`;
  });
  return texts.join('');
}

function footer(leftOut: number, mode: Mode): string {
  const more = mode === 'comprehensive' ? '--mode comprehensive --budget 9000' : '--mode comprehensive';
  return leftOut > 0 ? `\n${plural(leftOut, 'line')} left out; for more: \`distill checkpoint ${more}\`\n` : '';
}
