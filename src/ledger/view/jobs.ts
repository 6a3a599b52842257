import type { Job, Journal } from '../journal';
import { coreOf } from '../language/shell';
import type { Ledger } from '../ledger';
import { clip, oneLine } from '../text';
import { itemOf } from './item';

const DURATION = /\b(?:takes?|finish\w*|done|ready|eta)\b.{0,40}\b\d+ ?(?:s|sec|min|h|hour)\w*/i;

export function jobsOf(journal: Journal): Pick<Ledger, 'processes' | 'schedulers' | 'subagents'> {
  const running = (kind: Job['kind']): Job[] => journal.jobs.filter((job) => job.kind === kind && !job.ended);
  return {
    processes: running('process')
      .filter((job) => !wasRunAgain(job, journal))
      .map((job) => ({
        ...itemOf(journal, 'process', clip(oneLine(job.text), 200), job, job.text),
        handle: job.id,
        cwd: job.cwd,
        pid: job.pid,
        outputFile: job.outputFile,
        expected: expectedOf(journal, job),
      })),
    schedulers: running('scheduler').map((job) => ({
      ...itemOf(journal, 'scheduler', `${job.text} ${job.detail}`, job, job.detail),
      text: job.text,
      prompt: job.detail ?? '',
    })),
    subagents: journal.jobs
      .filter(({ kind }) => kind === 'subagent')
      .map((job) => ({
        ...itemOf(journal, 'subagent', job.text, job.ended ?? job, job.ended?.findings || job.text),
        findings: job.ended?.findings,
        running: !job.ended || undefined,
      })),
  };
}

/** An agent that stops polling a check never sees it end, but a later run of it has taken its place. */
function wasRunAgain({ text, line }: Job, { runs }: Journal): boolean {
  const { core, purpose } = coreOf(text);
  const isOneRun = purpose === 'check' && !/\bwatch\b/.test(text);
  return isOneRun && runs.some((run) => run.line > line && run.exitCode !== null && run.core.endsWith(core));
}

function expectedOf(journal: Journal, job: Job): string | undefined {
  const next = journal.claims.find(({ line }) => line >= job.line)?.line;
  return journal.claims.find(({ line, text }) => line === next && DURATION.test(text))?.text;
}
