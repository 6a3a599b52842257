import type { Failure, Ledger, Run } from '../ledger/ledger';
import { pathWithin } from '../ledger/paths';
import { clip } from '../ledger/text';
import { distinct } from '../ledger/view/item';
import { ageIn } from './ranking';
import type { Line } from './line';
import { code, inline } from './markdown';
import { whereabouts } from './whereabouts';

const GROUP = 'Recorded by tools';
/** The bytes of a budget that go to what was said, before files and commits have a claim to any. */
const WORDS_FIRST = 3000;
const SKIPS_HOOKS = /^(?=[^]*\bgit commit )[^]* --no-verify\b/;
const LASTING = /(?<=^|[;&] ?)(?:git (?:push|stash(?! list)|reset|rebase|tag \w)|gh pr merge)[^;&|\n>]*(?<! 2)/m;

/** What the tools recorded: the only lines that are facts rather than someone's words. */
export function workLines(ledger: Ledger, bytes: number): Line[] {
  const lines: Omit<Line, 'section'>[] = [
    ...namesWithin((bytes - WORDS_FIRST) * 0.4, [...fileLines(ledger), ...commitLines(ledger)]),
    ...lastChecks(ledger).map((run, index, all) => ({
      label: isPiped(run) ? 'Ran, with its exit code hidden by a pipe' : 'Passed',
      text: checkText(run, ledger),
      source: run.source,
      weight: index === all.length - 1 && !isPiped(run) ? 4 : 0.6,
      whole: true,
    })),
    ...ledger.failures
      .filter(({ status, check }) => status === 'fixed' && check)
      .slice(-2)
      .map((it) => ({ label: 'Failed, then passed', text: failureText(it, ledger), source: it.source, weight: 0.7 })),
    ...whereabouts(ledger).map(({ text, source }) => ({ text, source, weight: 5, whole: true, general: true })),
    ...actionLines(ledger),
    ...(ledger.refusals ?? []).slice(-3).map(({ text, source }) => ({
      label: 'The user rejected this call',
      text: commandText(text, ledger),
      source,
      weight: 1 + 6 / (1 + ageIn(ledger)(source)),
    })),
    ...ledger.todos
      .filter(({ status }) => status === 'done')
      .map(({ text, source }) => ({
        label: 'Todos ticked off',
        text: inline(text),
        run: 'done',
        joint: '; ',
        source,
        weight: 0.8,
      })),
    ...ledger.processes.slice(-5).map(({ text, outputFile, source }) => ({
      label: 'Still running when last seen',
      text: `${commandText(text, ledger)}${outputFile ? `, output in ${code(outputFile)}` : ''}`,
      source,
      weight: source.line > (ledger.requests.at(-1)?.source.line ?? 0) ? 6 : 1,
    })),
    ...ledger.schedulers.map(({ text, prompt, source }) => ({
      label: 'Scheduled',
      text: `${code(text)}: ${inline(clip(prompt, 240))}`,
      source,
      weight: 8,
    })),
    ...ledger.subagents
      .filter(({ findings }) => findings)
      .slice(-6)
      .map(({ text, findings, source }) => ({
        label: 'Subagent',
        text: inline(`${text}. It reported: ${findings}`),
        source,
        weight: 1,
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
      weight: 0.4,
    })),
  ];
  // In place, because `needs` refers to a line by identity.
  return lines.map((line) => Object.assign(line, { section: 'state' as const, group: GROUP }));
}

/** The newest names are served before any quotation, as far as `room` holds them. */
function namesWithin(room: number, lines: Omit<Line, 'section'>[]): Omit<Line, 'section'>[] {
  const labels = new Set<string | undefined>();
  let used = 0;
  for (const line of lines.filter(({ whole }) => whole).sort((a, b) => (b.source?.line ?? 0) - (a.source?.line ?? 0))) {
    used += line.text.length + (labels.has(line.label) ? 2 : (line.label?.length ?? 0) + 12);
    labels.add(line.label);
    if (used <= room) line.tier = 1;
  }
  return lines;
}

export function shortPath(path: string, { session }: Ledger): string {
  return pathWithin(path, session.cwd) ?? path;
}

/** A command as a code span, without a `cd` to the folder that the checkpoint names anyway. */
export function commandText(command: string, { session }: Ledger): string {
  const move = `cd ${session.cwd} && `;
  return code(clip(command.startsWith(move) ? command.slice(move.length) : command, 160));
}

export function failureText({ text, exitCode, error }: Failure, ledger: Ledger): string {
  return `${commandText(text, ledger)}${exitCode ? ` exited ${exitCode}` : ''}${error ? `: ${code(error)}` : ''}`;
}

/** A hash is enough to find a commit, so the subjects are the first to go. */
function commitLines({ commits }: Ledger): Omit<Line, 'section'>[] {
  return commits.flatMap(({ hash, text, source }, index) => {
    const later = commits.length - 1 - index;
    const line = {
      label: 'Commits',
      text: code(hash.slice(0, 9)),
      run: 'commits',
      joint: ', ',
      source,
      weight: 1,
      whole: true,
    };
    const subject = {
      ...line,
      text: inline(clip(text, 72)),
      joint: ' ',
      needs: [line],
      weight: 1 + 3 / (1 + later),
      whole: false,
    };
    return text ? [line, subject] : [line];
  });
}

/** Commands whose effect lasts beyond the working tree, and where there is room the other short ones. */
function actionLines({ commands }: Ledger): Omit<Line, 'section'>[] {
  const lasting = commands
    .filter(({ exitCode }) => exitCode === 0)
    .flatMap(({ source }) => {
      const step = SKIPS_HOOKS.test(source.quote) ? 'git commit --no-verify' : LASTING.exec(source.quote)?.[0].trim();
      return step ? [{ label: 'Ran', text: code(clip(step, 140)), source, weight: 3 }] : [];
    });
  const others = distinct(
    commands.filter((it) => it.exitCode === 0 && !it.check && it.text.length < 120 && !/\bgit |\bgh /.test(it.text)),
  );
  const minor = others.slice(-8).map(({ text, source }) => ({ label: 'Ran', text: code(text), source, weight: 0.5 }));
  return [...[...new Map(lasting.map((it) => [it.text, it])).values()].slice(-8), ...minor]
    .sort((a, b) => a.source.line - b.source.line)
    .map((it) => ({ ...it, run: 'ran', joint: ', ' }));
}

type FileLine = Omit<Line, 'section'> & { label: string };

/** Files that share a folder share a bullet. */
function fileLines(ledger: Ledger): Omit<Line, 'section'>[] {
  const deleted = ledger.files.filter(({ action }) => action === 'deleted').slice(-50);
  const lines = [...ledger.files, ...ledger.scratch.slice(-4)].flatMap((file, index): FileLine[] => {
    const path = shortPath(file.text, ledger);
    const cut = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
    const change = ledger.files[index];
    const gone = change?.action === 'deleted';
    const withFolder = gone && deleted.some((it) => it !== file && pathWithin(file.text, it.text));
    const note = withFolder ? ' (with its folder)' : change?.action === 'created' ? ' (new)' : '';
    const label = gone ? 'Deleted' : cut > 0 ? `Changed in ${code(path.slice(0, cut))}` : 'Changed';
    const line = {
      label,
      text: `${code(gone && !withFolder ? path : path.slice(cut))}${note}`,
      run: 'files',
      joint: ', ',
      source: file.source,
      weight: change ? 2 : 0.8,
      whole: true,
    };
    const symbols = (gone || path.endsWith('.md') ? undefined : change)?.symbols
      .filter((name) => !/^test/i.test(name))
      .slice(0, 3)
      .map(code)
      .join(', ');
    return symbols
      ? [line, { ...line, text: `(defining ${symbols})`, joint: ' ', needs: [line], weight: 1.2, whole: false }]
      : [line];
  });
  const named = new Map(lines.map((line) => [line.needs ? line : `${line.label} ${line.text}`, line]));
  return [...named.values()].sort((a, b) => (a.label < b.label ? -1 : a.label > b.label ? 1 : 0));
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

function isPiped({ totals, source }: Run): boolean {
  return !totals && source.quote.includes(' | ');
}

function checkText({ text, totals, source }: Run, ledger: Ledger): string {
  const { files, session } = ledger;
  const stale = !source.origin && files.some((it) => it.source.session === session.id && it.source.line > source.line);
  return `${commandText(text, ledger)}${totals ? `, ${totals}` : ''}${stale ? '; files changed after it' : ''}`;
}
