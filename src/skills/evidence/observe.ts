import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { DistillError } from '../../errors';
import { maskOfPass } from '../../ledger/language/exit-codes';
import type { Failure, Item, Ledger, Run, Source } from '../../ledger/ledger';
import { clip } from '../../ledger/text';
import { namesIn, writePrivate } from '../../store/files';
import { readSealed, sealed } from '../../store/sealed';
import { fingerprintOf } from '../format';
import type { Evidence } from '../inbox';
import { type Library, statePath } from '../places';
import { portable } from '../portable';
import { recordUsage } from '../usage';
import { type Call, callsOf, inPlainFolder, stepsAmong } from './shell';
import type { Flanked, SideStep } from './side-steps';

/** What one session shows that could recur in another. Its text is portable. */
export interface Observation {
  /** The agent and the session's id. */
  key: string;
  rules: (Sighting & { text: string; inForce: boolean })[];
  /** Runs of steps that succeeded one after the other, within one request. */
  streaks: (Sighting & Flanked)[][];
  /** `cure` is `steps` with their side steps, and is absent from what releases up to 0.4.0 observed. */
  fixes: (Sighting & { command: string; error: string; steps: string[]; cure?: Flanked[]; files: string[] })[];
}

export interface Sighting {
  evidence: Evidence;
  time?: number;
}

export const OBSERVED_SESSIONS = 200;
/** Such a folder is gone once its branch is merged. */
const IN_WORKTREE = /^\(cd (?:[^&]*[\\/"'])?(?:\.git|\.?worktrees)[\\/]/;

/** Notes what a session shows and which skills it loaded. It proposes nothing. */
export async function observe(library: Library, ledger: Ledger): Promise<void> {
  await recordUsage(library, ledger);
  await writePrivate(observationFile(library, ledger.session), sealed(observationOf(ledger, library.project.root)));
}

/** When the session was last observed, or 0. */
export function observedAt(library: Library, session: { agent: string; id: string }): number {
  return statSync(observationFile(library, session), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Those of the project's newest sessions. Older ones are forgotten, and a damaged one is made again when next read. */
export async function loadObservations(library: Library): Promise<Observation[]> {
  const names = await namesIn(statePath(library, 'project', 'observed'));
  const files = names
    .filter((name) => name.endsWith('.json'))
    .map((name) => statePath(library, 'project', 'observed', name))
    .map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((one, other) => other.time - one.time);
  for (const { path } of files.slice(2 * OBSERVED_SESSIONS)) await rm(path, { force: true });
  const observations: Observation[] = [];
  for (const { path } of files.slice(0, 2 * OBSERVED_SESSIONS)) {
    try {
      const observation = await readSealed<Observation>(path);
      if (observation) observations.push(observation);
    } catch (error) {
      if (!(error instanceof DistillError)) throw error;
      await rm(path, { force: true });
    }
  }
  return observations.sort((one, other) => (one.key < other.key ? -1 : 1));
}

export function observationOf(ledger: Ledger, root: string): Observation {
  const { session } = ledger;
  const key = `${session.agent}:${session.id}`;
  if (session.parent) return { key, rules: [], streaks: [], fixes: [] };
  const clean = (text: string): string => portable(text, [root, session.cwd ?? root]);
  const isOwn = ({ source }: { source: Source }): boolean => source.session === session.id;
  const folderOf = (cwd = root): string => {
    const folder = cwd === root || cwd === session.cwd ? '' : clean(cwd);
    return /[^\w./@~-]/.test(folder) ? `"${folder}"` : folder;
  };
  const callsIn = ({ source, cwd }: Run): Call[] =>
    callsOf(source.quote, folderOf(cwd)).flatMap((call) => {
      const step = inPlainFolder(clean(call.step ?? ''));
      if (IN_WORKTREE.test(step)) return [];
      return { ...call, step: step && !/REDACTED|<path>|\/tmp\b|~[\\/]/i.test(step) ? step : undefined };
    });
  const rules = ledger.rules.filter((rule) => isOwn(rule) && rule.scope === 'lasting' && !rule.unconfirmed);
  const fixed = ledger.failures.filter((failure) => isOwn(failure) && failure.status === 'fixed');
  return {
    key,
    rules: rules.map(({ text, status, source }) => ({
      ...sightingOf(source, 'user'),
      text: clean(text),
      inForce: status === 'active',
    })),
    streaks: streaksOf(ledger.commands, ledger.requests.filter(isOwn), callsIn),
    fixes: fixed.flatMap((failure) => fixOf(failure, ledger.commands, callsIn, clean)),
  };
}

function streaksOf(runs: Run[], requests: Item[], callsIn: (run: Run) => Call[]): Observation['streaks'] {
  const streaks: Observation['streaks'] = [];
  let streak: (Sighting & Required<Flanked>)[] = [];
  /** The side steps since the last step, whose `after` this is. */
  let sides: SideStep[] = [];
  let lastRequest: Item | undefined;
  for (const run of runs) {
    const request = requests.findLast((one) => one.source.line <= run.source.line);
    const calls = callsIn(run);
    if (request !== lastRequest || (!succeeded(run) && stepsAmong(calls).length > 0)) [streak, sides] = [[], []];
    lastRequest = request;
    const seen = sightingOf(run.source, 'command');
    for (const { kind, step, isWork } of succeeded(run) ? calls : []) {
      const last = streak.at(-1);
      if (!isWork || !step) sides.push({ kind, step, evidence: seen.evidence });
      else if (step === last?.step) last.before.push(...sides.splice(0));
      else {
        if (!last) streaks.push(streak);
        const before = sides;
        sides = [];
        streak.push({ ...seen, step, before, after: sides });
      }
    }
  }
  return streaks;
}

/** A filter after a check hides its exit code, but not its errors and totals. A later step can hide them all. */
export function succeeded({ exitCode, error, totals, source }: Run): boolean {
  if (exitCode !== 0 || error !== undefined || maskOfPass(source.quote, totals) === 'later step') return false;
  return !/\b[1-9]\d{0,8} (?:fail|error)/i.test(totals ?? '');
}

function fixOf(
  failure: Failure,
  runs: Run[],
  callsIn: (run: Run) => Call[],
  clean: (text: string) => string,
): Observation['fixes'] {
  const failed = stepsAmong(callsIn(failure));
  // What was tried has its lines joined, and includes what failed.
  const later = runs.filter((run) => run.source.line >= failure.source.line && succeeded(run));
  const cures = failure.tried.commands.flatMap((tried) => later.find(({ text }) => text === tried) ?? []);
  const cure = streaksOf(cures, [], (run) => callsIn(run).filter(({ step = '' }) => !failed.includes(step)))
    .flat()
    .filter(({ step }, at, all) => at === all.findIndex((other) => other.step === step));
  if (failed.length === 0 || !failure.error.trim()) return [];
  const files = failure.tried.files.map(clean);
  return [
    {
      ...sightingOf(failure.source, 'command'),
      command: failed.join(' && '),
      error: clean(failure.error),
      steps: cure.map(({ step }) => step),
      cure,
      files,
    },
  ];
}

function sightingOf({ agent, session, line, quote, time, origin }: Source, by: Evidence['by']): Sighting {
  return { evidence: { agent, session, line, by, quote: clip(quote, 300), origin }, time };
}

function observationFile(library: Library, { agent, id }: { agent: string; id: string }): string {
  return statePath(library, 'project', 'observed', `${fingerprintOf(`${agent}:${id}`)}.json`);
}

/** A forked session repeats its parent's records under another id, and must not count as a second time. */
export function distinct<Seen extends Sighting>(sightings: Seen[]): Seen[] {
  const moments = new Map<string, Seen>();
  for (const seen of sightings) {
    const { session, line, quote } = seen.evidence;
    const moment = seen.time === undefined ? `${session}:${line}` : `${seen.time}:${quote}`;
    if (!moments.has(moment)) moments.set(moment, seen);
  }
  return [...moments.values()];
}

export function sessionsIn(sightings: Sighting[]): number {
  return new Set(sightings.map(({ evidence }) => evidence.session)).size;
}
