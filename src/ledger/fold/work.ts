import type { FileAction, Happening } from '../events';
import type { At, Job, Journal, RunEntry, Touch } from '../journal';
import { claimsOf } from '../language/claims';
import { commitsIn, pullRequestsIn } from '../language/git';
import {
  branchIn,
  coreOf,
  errorIn,
  failedUnseen,
  hidesResult,
  logsIn,
  scriptsEchoedIn,
  symbolsIn,
  totalsIn,
} from '../language/shell';
import { changesMadeBy, folderEnteredBy } from '../language/shell-files';
import { fileKeyOf, resolvePath } from '../paths';
import { clip, oneLine, withoutControls } from '../text';
import { append, kept, keptLine, learnFrom } from './keep';
import { lastEditOf } from './last-edit';
import { lazily } from './lazily';

type Of<Kind> = Extract<Happening, { kind: Kind }>;

const MOST_FILES = 2000;

export function foldCommand(journal: Journal, event: Of<'command'>, at: At): void {
  const run = runOf(journal, event, at);
  append(journal.steps, run, 8);
  // What only looked at something leaves no trace but its folder.
  if (run.purpose !== 'probe' || run.by || run.cwd !== journal.runs.at(-1)?.cwd) {
    const newest = run.turn;
    append(journal.runs, run, 200, (it) =>
      logsIn(it.core) ? Infinity : it.turn - newest + (it.purpose === 'check' ? 20 : 0),
    );
  }
  if (event.command.includes('git')) {
    for (const commit of commitsIn(event.command, event.output)) foldCommit(journal, commit, at);
  }
  if (event.command.includes('r create')) {
    for (const request of pullRequestsIn(event.command, event.output)) foldPullRequest(journal, request, at);
  }
  const wasStopped = event.exitCode === null && /\b(?:aborted|interrupted)\b/i.test(event.output.slice(0, 200));
  if (event.exitCode || event.failed || wasStopped) return;
  for (const { path, action } of changesMadeBy(run.command, folderOf(journal, event))) {
    const last = action === 'made' ? journal.touches.findLast((it) => it.path === path) : undefined;
    if (action !== 'made') touch(journal, path, action, at);
    else if (last?.action === 'deleted' && last.line < at.line) touch(journal, path, 'edited', at);
  }
  // An agent without a skill tool loads one by printing its file.
  if (!run.command.includes('SKILL.md') || !/\b(?:cat|sed|head|type|Get-Content) /.test(run.command)) return;
  for (const word of run.command.split(/[\s"';&|]+/)) {
    if (/[\\/]SKILL\.md$/.test(word)) touch(journal, resolvePath(word, run.cwd), 'read', at);
  }
}

export function runOf(journal: Journal, event: Of<'command'>, at: At): RunEntry {
  learnFrom(journal, event.output);
  if (event.command.length > 1000) learnFrom(journal, event.command);
  const command = kept(journal, event.command, 1000);
  const { core, purpose } = coreOf(command);
  const totals = purpose === 'check' ? totalsIn(event.output.slice(-1200)) : undefined;
  const exitCode = purpose === 'check' && hidesResult(command, event.exitCode, event.output) ? null : event.exitCode;
  // A pipe into `tail` hides a failing test run's exit code, but not its totals.
  const failed =
    ((exitCode || event.failed) && (purpose !== 'probe' || event.by)) ||
    /\b[1-9]\d* (?:tests? )?fail/.test(totals ?? '') ||
    (purpose === 'check' && failedUnseen(command, exitCode, withoutControls(event.output.slice(-3000))));
  const scripts = purpose === 'check' ? scriptsEchoedIn(core, event.output) : [];
  const ran = scripts.map((it) => coreOf(keptLine(journal, it, 400))).filter((it) => it.purpose === 'check');
  const branch = branchIn(command, event.output.slice(-2000));
  const [moved, folder] = [folderEnteredBy(command), folderOf(journal, event)];
  return {
    line: at.line,
    time: at.time,
    turn: journal.session.turns,
    command,
    core,
    purpose,
    exitCode,
    cwd: moved ? resolvePath(moved, folder) : folder,
    error: failed ? errorIn(kept(journal, event.output, 3000, 'tail')) : undefined,
    totals,
    ran: ran.map((it) => it.core).join(' && ') || undefined,
    branch: branch && keptLine(journal, branch, 200),
    by: event.by,
  };
}

function folderOf(journal: Journal, { cwd }: Of<'command'>): string | undefined {
  return cwd ? keptLine(journal, cwd, 500) : journal.session.cwd;
}

export function foldCommit(journal: Journal, commit: Omit<Of<'commit'>, 'kind'>, at: At): void {
  const hash = keptLine(journal, commit.hash, 64);
  const subject = keptLine(journal, commit.subject ?? '', 160);
  const seen = journal.commits.findLast((it) => it.hash.startsWith(hash) || hash.startsWith(it.hash));
  if (seen) seen.subject ||= subject;
  else
    append(
      journal.commits,
      { line: at.line, time: at.time, hash, subject, branch: commit.branch && keptLine(journal, commit.branch, 200) },
      200,
    );
}

export function foldPullRequest(journal: Journal, request: Omit<Of<'pull-request'>, 'kind'>, at: At): void {
  const url = keptLine(journal, request.url, 600);
  // A link is recorded again and again, and can come before the result of the command that opened it.
  if (journal.pullRequests.some((it) => it.url === url && (it.opened || !request.opened))) return;
  const title = request.title && keptLine(journal, request.title, 160);
  append(journal.pullRequests, { line: at.line, time: at.time, url, title, opened: request.opened }, 40);
}

export function foldFile(journal: Journal, event: Of<'file'>, at: At): void {
  const { path, action, added } = event;
  if (action === 'edited') journal.lastEdit = lastEditOf(event, journal.known, at);
  if (added) learnFrom(journal, added);
  const symbols = added ? symbolsIn(added.slice(0, 3000)) : [];
  const safe = symbols.length > 0 ? kept(journal, symbols.join(' '), 400).split(' ') : undefined;
  touch(journal, resolvePath(kept(journal, path, 1000).replaceAll('\n', ' '), journal.session.cwd), action, at, safe);
}

function touch(journal: Journal, path: string, action: FileAction, at: At, symbols?: string[]): void {
  const { touches } = journal;
  touches.push({ line: at.line, time: at.time, path, action, count: 1, symbols });
  if (touches.length % 500 > 0) return;
  const recent = touches.splice(-200);
  const settled = mergeTouches(touches);
  const reads = new Set(settled.filter((it) => it.action === 'read').slice(-60));
  journal.touches = [...settled.filter((it) => it.action !== 'read' || reads.has(it)).slice(-MOST_FILES), ...recent];
}

/** One entry a file, at the place of its last change. */
export function mergeTouches(touches: Touch[]): Touch[] {
  const files = new Map<string, Touch>();
  for (const next of touches) {
    const key = fileKeyOf(next.path);
    const earlier = files.get(key);
    if (next.action === 'read' && earlier && earlier.action !== 'read') continue;
    files.delete(key);
    // Some agents do not say whether a write made the file, but one that was read before is not new.
    if (earlier?.action === 'read' && next.action === 'created') files.set(key, { ...next, action: 'edited' });
    else if (!earlier || earlier.action === 'read') files.set(key, next);
    else {
      const action = next.action === 'deleted' ? 'deleted' : earlier.action === 'created' ? 'created' : 'edited';
      const symbols = [...new Set([...(earlier.symbols ?? []), ...(next.symbols ?? [])])].slice(0, 8);
      files.set(key, { ...next, action, count: earlier.count + next.count, symbols });
    }
  }
  return [...files.values()];
}

export function foldUse(journal: Journal, rawName: string, at: At, skill?: true): void {
  const name = keptLine(journal, rawName, 100);
  const { uses } = journal;
  const last = uses.findLast((it) => it.name === name && it.skill === skill);
  // Uses are counted by turn, so that a rewind takes its own away.
  if (last && last.line >= (journal.turns.at(-1)?.line ?? 0)) {
    last.count++;
    return;
  }
  const oldest = uses.length > 200 ? uses.findIndex((it) => it.name === name && it.skill === skill) : -1;
  const carried = oldest < 0 ? 0 : (uses.splice(oldest, 1)[0]?.count ?? 0);
  append(uses, { line: at.line, time: at.time, name, count: carried + 1, skill }, 400);
}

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
export function foldProcessEnd(journal: Journal, { id, exitCode, output }: Of<'process-ended'>, at: At): void {
  const wasRunning = journal.jobs.findLast((it) => it.kind === 'process' && it.id === oneLine(id) && !it.ended);
  if (!endJob(journal, 'process', id, at)) endJob(journal, 'subagent', id, at);
  // From 128 on, the code is that of a signal that stopped it.
  if (!wasRunning || output === undefined || exitCode === null || exitCode >= 128) return;
  const { text: command, cwd } = wasRunning;
  // With nothing to read, the 0 of a filter or of a later step is no pass.
  const isHidden = exitCode === 0 && !output && /[|;\n]/.test(command);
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
