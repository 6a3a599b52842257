import type { Failure, Ledger, Run } from '../ledger/ledger';
import { pathWithin } from '../ledger/paths';
import { clip } from '../ledger/text';
import type { Line } from './line';
import { code, inline } from './markdown';

const GROUP = 'Recorded by tools';
const NEWEST_FILES = 30;

/** What the tools recorded: the only lines that are facts rather than someone's words. */
export function workLines(ledger: Ledger): Line[] {
  const lines: Omit<Line, 'section'>[] = [
    ...fileLines(ledger),
    ...ledger.commits.map(({ hash, text, source }, index, all) => ({
      label: 'Commit',
      text: `${code(hash.slice(0, 9))} ${inline(clip(text, 72))}`.trim(),
      source,
      weight: 3,
      whole: true,
      tier: index >= all.length - 12 ? 1 : 2,
    })),
    ...lastChecks(ledger).map((run, index, all) => ({
      label: 'Passed',
      text: checkText(run, ledger),
      source: run.source,
      weight: index === all.length - 1 ? 8 : 4,
      whole: true,
    })),
    ...ledger.failures
      .filter(({ status, check }) => status === 'fixed' && check)
      .slice(-2)
      .map((it) => ({ label: 'Failed, then passed', text: failureText(it), source: it.source, weight: 1.5 })),
    ...ledger.processes.slice(-5).map(({ text, outputFile, source }) => ({
      label: 'Started and not seen to end',
      text: `${code(clip(text, 140))}${outputFile ? `, output in ${code(outputFile)}` : ''}`,
      source,
      weight: 6,
    })),
    ...ledger.schedulers.map(({ text, prompt, source }) => ({
      label: 'Scheduled',
      text: `${code(text)}: ${inline(clip(prompt, 240))}`,
      source,
      weight: 8,
    })),
    ...ledger.subagents.slice(-6).map(({ text, findings, source }) => ({
      label: 'Subagent',
      text: inline(findings ? `${text}. It reported: ${findings}` : text),
      source,
      weight: 2,
    })),
    ...ledger.skills.map(({ name }) => ({
      label: 'Skills in use',
      text: code(name),
      run: 'skills',
      joint: ', ',
      weight: 2,
    })),
    ...ledger.reads.slice(-12).map(({ text, source }) => ({
      label: 'Read',
      text: code(shortPath(text, ledger)),
      run: 'reads',
      joint: ', ',
      source,
      weight: 1,
    })),
  ];
  return lines.map((line) => ({ ...line, section: 'state', group: GROUP }));
}

export function shortPath(path: string, { session }: Ledger): string {
  return pathWithin(path, session.cwd) ?? path;
}

export function failureText({ text, exitCode, error }: Failure): string {
  return `${code(clip(text, 160))}${exitCode ? ` exited ${exitCode}` : ''}${error ? `: ${code(error)}` : ''}`;
}

/** Files that share a folder share a bullet. */
function fileLines(ledger: Ledger): Omit<Line, 'section'>[] {
  const lines = [...ledger.files, ...ledger.scratch.slice(-4)].flatMap((file, index) => {
    const path = shortPath(file.text, ledger);
    const cut = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
    const change = ledger.files[index];
    const note = change?.action === 'deleted' ? ' (deleted)' : change?.action === 'created' ? ' (new)' : '';
    const label = cut > 0 ? `Changed in ${code(path.slice(0, cut))}` : 'Changed';
    const line = {
      label,
      text: `${code(path.slice(cut))}${note}`,
      run: 'files',
      joint: ', ',
      source: file.source,
      weight: 2,
      whole: true,
      tier: change && index >= ledger.files.length - NEWEST_FILES ? 1 : 2,
    };
    const symbols = change?.symbols.slice(0, 4).map(code).join(', ');
    return symbols
      ? [line, { ...line, text: `defining ${symbols}`, joint: ' ', needs: line, tier: 2, weight: 1.5, whole: false }]
      : [line];
  });
  return lines.sort((a, b) => (a.label < b.label ? -1 : a.label > b.label ? 1 : 0));
}

export function lastChecks({ commands, failures }: Ledger): Run[] {
  const failing = new Set(failures.filter(({ status }) => status === 'open').map(({ text }) => text));
  const newest = new Map(commands.filter(({ check }) => check).map((run) => [run.text, run]));
  return [...newest.values()]
    .filter(
      ({ exitCode, text, totals }) =>
        exitCode === 0 && !failing.has(text) && !/\b[1-9]\d* \w* ?fail/.test(totals ?? ''),
    )
    .sort((a, b) => a.source.line - b.source.line)
    .slice(-3);
}

function checkText({ text, totals, source }: Run, { files, session }: Ledger): string {
  const stale = !source.origin && files.some((it) => it.source.session === session.id && it.source.line > source.line);
  const piped = !totals && text.includes('|') ? ' (the exit code is that of the pipe)' : '';
  return `${code(clip(text, 140))}${totals ? `, ${totals}` : piped}${stale ? '; files changed after it' : ''}`;
}
