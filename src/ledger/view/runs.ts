import type { Journal, RunEntry } from '../journal';
import { toolCallOf } from '../language/check-tools';
import { maskOfPass } from '../language/exit-codes';
import type { Failure, Run } from '../ledger';
import { pathWithin } from '../paths';
import { clip, oneLine } from '../text';
import { distinct, itemOf } from './item';

const RUNS_ANYTHING = /^(?:make|just|mise|task)$/;
const RUNS_JAVASCRIPT = /^(?:npm|pnpm|yarn|bun|turbo|node|jest|vitest|mocha|tsc)$/;
/** Options that choose what is checked, so that their values count like other arguments. */
const SELECTS = /( --?(?:filter|prefix|workspace|package|project|dir|cwd|run|grep|tests?|testNamePattern|Dtest))=/g;

export function runItem(journal: Journal, kind: string, run: RunEntry): Run {
  const item = itemOf(journal, kind, clip(oneLine(run.command), 200), run, run.command);
  const { exitCode, cwd, totals, origin, error, branch } = run;
  return {
    ...item,
    source: { ...item.source, origin },
    exitCode,
    cwd,
    totals,
    error,
    branch,
    check: run.purpose === 'check',
  };
}

/**
 * A failure is fixed by a later passing run that covers it. A one-off command of the agent's that failed is dropped
 * once the work has moved on, since nobody will run it again.
 */
export function failuresOf(journal: Journal, all: RunEntry[]): Failure[] {
  const runs = withScripts(all);
  return distinct(runs.flatMap((run, index) => failureOf(journal, run, runs.slice(index + 1)) ?? []));
}

/** Gives a function that tells what became of a run that came before all of these. */
export function failuresBefore(journal: Journal, all: RunEntry[]): (run: RunEntry) => Failure | undefined {
  const runs = withScripts(all);
  return (run) => failureOf(journal, run, runs);
}

function failureOf(journal: Journal, run: RunEntry, later: RunEntry[]): Failure | undefined {
  if (run.error === undefined) return undefined;
  const next = later.find((it) => (it.exitCode !== null || it.error !== undefined) && covers(it, run));
  if (next?.error !== undefined && covers(run, next)) return undefined;
  const fix = fixOf(run, later);
  const movedOn = run.turn < journal.session.turns - 1 || later.filter((it) => it.exitCode === 0).length > 2;
  if (!fix && !run.by && run.purpose !== 'check' && movedOn) return undefined;

  const between = journal.touches.filter(
    (it) => it.action !== 'read' && follows(it, run) && (!fix || !follows(it, fix)),
  );
  const commands = later.slice(0, fix ? later.indexOf(fix) : undefined).filter((it) => it.purpose === 'other');
  if (fix && fix.command !== run.command && between.length === 0) commands.push(fix);
  return {
    ...runItem(journal, 'failure', run),
    error: run.error,
    status: fix ? 'fixed' : 'open',
    ...(fix && maskOfPass(fix.command, fix.totals) && { passUnseen: true }),
    tried: {
      files: [...new Set(between.map(({ path }) => path))].slice(-8),
      commands: [...new Set(commands.map(({ command }) => clip(oneLine(command), 200)))].slice(-4),
    },
  };
}

/** The passing run after which each of a run's checks has passed, together or one by one. */
function fixOf(run: RunEntry, later: RunEntry[]): RunEntry | undefined {
  const parts = run.purpose === 'check' ? run.core.split(' && ').map((core) => ({ ...run, core })) : [run];
  const passes = (it: RunEntry, part: RunEntry): boolean =>
    it.exitCode === 0 && it.error === undefined && (covers(it, part) || (parts.length > 1 && covers(it, run)));
  const places = parts.map((part) => later.findIndex((it) => passes(it, part)));
  return places.includes(-1) ? undefined : later[Math.max(...places)];
}

/** A filter hides what a script ran, but its last run in the same folder may have shown it. */
function withScripts(runs: RunEntry[]): RunEntry[] {
  const scripts = new Map<string, string>();
  return runs.map((run) => {
    const key = `${run.cwd}\n${run.core}`;
    if (run.ran) scripts.set(key, run.ran);
    return scripts.has(key) ? { ...run, ran: scripts.get(key) } : run;
  });
}

function follows(entry: { line: number; time?: number }, run: RunEntry): boolean {
  return run.origin ? (entry.time ?? 0) > (run.time ?? 0) : entry.line > run.line;
}

/** Whether one run repeats another, or checks at least as much. */
function covers(later: RunEntry, earlier: RunEntry): boolean {
  if (earlier.purpose === 'check' && ranApart(later, earlier)) return false;
  if (later.core === earlier.core) return true;
  if (later.purpose !== earlier.purpose) return false;
  const [laterSteps, earlierSteps] = [[later.core, later.ran ?? []].flat().flatMap(stepsOf), stepsOf(earlier.core)];
  return earlierSteps.every((step) =>
    laterSteps.some((it) => {
      if (earlier.purpose !== 'check') return !earlier.by && it.slice(0, 2).join() === step.slice(0, 2).join();
      return runsAllOf(it, step) || isAsWide(it, step);
    }),
  );
}

/** A project's whole suite stands for its parts, but not for those of another language. */
function runsAllOf([runner = '', target = '', ...rest]: string[], other: string[]): boolean {
  if (rest.length > 0 || !/^(?:test|check|ci|verify)$/.test(target)) return false;
  const has = (word: RegExp): boolean => other.some((it) => word.test(it));
  if (RUNS_ANYTHING.test(runner)) return has(/test|build|vet/);
  if (RUNS_JAVASCRIPT.test(runner)) {
    // Tests in JavaScript need no build, and those in a browser are a suite of their own.
    return (
      has(RUNS_JAVASCRIPT) &&
      !has(/e2e|playwright|cypress/) &&
      has(target === 'test' ? /test|jest|mocha/ : /test|build/)
    );
  }
  // `cargo check` only compiles.
  return other[0] === runner && has(runner === 'cargo' && target === 'check' ? /^build$/ : /test|build|vet/);
}

/** True where a step has no argument that the other lacks, but for names of tests that select all of the other's. */
function isAsWide(step: string[], other: string[]): boolean {
  const nameIn = (word: string): string | undefined => /^["']?([Tt]est\w{3,})["']?$/.exec(word)?.[1];
  const [names, narrower] = [step.flatMap((it) => nameIn(it) ?? []), other.flatMap((it) => nameIn(it) ?? [])];
  const selectsAll = narrower.length > 0 && narrower.every((it) => names.some((name) => it.startsWith(name)));
  return step.every((word) => (nameIn(word) ? selectsAll : other.includes(word)));
}

/** A pass in one package or worktree says nothing of another. A home folder's `~` cannot be compared. */
function ranApart(later: RunEntry, earlier: RunEntry): boolean {
  const [one, other] = [later.checkedIn ?? later.cwd, earlier.checkedIn ?? earlier.cwd];
  if (!one || !other || one === other || one.startsWith('~') !== other.startsWith('~')) return false;
  return [pathWithin(`${one}/`, other), pathWithin(`${other}/`, one)].every((it) => it === undefined);
}

function stepsOf(core: string): string[][] {
  return core.split(' && ').map((step) =>
    toolCallOf(step)
      .replace(SELECTS, '$1 ')
      .split(/\s+/)
      .filter((word) => !/^(?:-|run$|\.\/\.\.\.$|\.$)/.test(word)),
  );
}
