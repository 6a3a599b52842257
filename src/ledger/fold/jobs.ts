import type { HappeningOf } from '../events';
import type { At, Job, Journal } from '../journal';
import { claimsOf } from '../language/claims';
import { masksOfChecks } from '../language/exit-codes';
import { coreOf } from '../language/shell';
import { clip, oneLine } from '../text';
import { foldCommand } from './commands';
import { append, keptLine, learnFrom } from './keep';
import { lazily } from './lazily';

export function startJob(journal: Journal, job: Job): void {
  const id = keptLine(journal, job.id, 200);
  journal.jobs = journal.jobs.filter((it) => it.id !== id || it.kind !== job.kind);
  addJob(journal, { ...job, id });
}

/** The earlier run keeps its entry, and with that its report. */
export function resumeSubagent(journal: Journal, name: string, { line, time }: At): void {
  const job = journal.jobs.findLast(({ kind, id }) => kind === 'subagent' && (id === name || id.endsWith(`/${name}`)));
  if (job?.ended) addJob(journal, { line, time, kind: 'subagent', id: job.id, text: job.text });
}

function addJob({ jobs }: Journal, job: Job): void {
  append(jobs, job, 40, (it) => (it.ended ? Number(it.kind === 'subagent') : 2));
}

/** A check that ran in the background counts like any other. Its end can be reported more than once. */
export function foldProcessEnd(journal: Journal, { id, exitCode, output }: HappeningOf<'process-ended'>, at: At): void {
  if (output) learnFrom(journal, output);
  const wasRunning = journal.jobs.findLast((it) => it.kind === 'process' && it.id === oneLine(id) && !it.ended);
  if (!endJob(journal, 'process', id, at)) endJob(journal, 'subagent', id, at);
  // From 128 on, the code is that of a signal that stopped it.
  if (!wasRunning || output === undefined || exitCode === null || exitCode >= 128) return;
  const { text: command, cwd } = wasRunning;
  // With nothing to read, the 0 of a filter or of a later step is no pass.
  const isHidden = exitCode === 0 && !output && masksOfChecks(command).length > 0;
  if (coreOf(command).purpose !== 'check' || isHidden) return;
  foldCommand(journal, { kind: 'command', command, cwd, exitCode, output }, at);
}

export function endJob(journal: Journal, kind: Job['kind'], id: string, at: At, report = ''): Job | undefined {
  const job = journal.jobs.findLast((it) => it.kind === kind && it.id === oneLine(id));
  const earlier = job?.ended;
  if (job)
    job.ended = lazily({ line: at.line, time: at.time }, 'findings', () => findingsIn(report) || earlier?.findings);
  return job;
}

function findingsIn(report: string): string {
  const best = report ? claimsOf(report).filter(({ worth }) => worth >= 2) : [];
  return clip(best.map(({ text }) => text).join(' '), 400);
}
