import type { FinishedCommand, HappeningOf } from '../events';
import type { At, Journal, RunEntry } from '../journal';
import { exitCodeOfCheck, masksGit, masksOfChecks } from '../language/exit-codes';
import { commitsIn, pullRequestsIn } from '../language/git';
import { withHereDocumentsCut } from '../language/here-documents';
import { countsFailures, errorIn, showsFailure, showsGitFailure, totalsIn } from '../language/outputs';
import { branchIn, coreOf, logsIn, scriptsEchoedIn } from '../language/shell';
import { changesMadeBy, folderCheckedIn, folderEnteredBy } from '../language/shell-files';
import { resolvePath } from '../paths';
import { touch } from './files';
import { append, kept, keptLine, learnFrom } from './keep';

const KEPT_LENGTH = 1000;
const ERROR_LENGTH = 3000;
/** A command that writes a file and then tests it is read this far for the test. */
const READ_LENGTH = 32_000;

export function foldCommand(journal: Journal, event: HappeningOf<'command'>, at: At): void {
  const run = runOf(journal, event, at);
  append(journal.steps, run, 8);
  // What only looked at something leaves no trace but its folder.
  if (run.purpose !== 'probe' || run.by || run.cwd !== journal.runs.at(-1)?.cwd) {
    const newest = run.turn;
    append(journal.runs, run, 200, (it) =>
      logsIn(it.core) ? Infinity : it.turn - newest + (it.purpose === 'check' ? 20 : 0),
    );
  }
  if (!foldEffects(journal, event, run.command, at)) return;
  // An agent without a skill tool loads one by printing its file.
  if (!run.command.includes('SKILL.md') || !/\b(?:cat|sed|head|type|Get-Content) /.test(run.command)) return;
  for (const word of run.command.split(/[\s"';&|]+/)) {
    if (/[\\/]SKILL\.md$/.test(word)) touch(journal, resolvePath(word, run.cwd), 'read', at);
  }
}

export function foldSubagentCommand(journal: Journal, event: FinishedCommand, at: At): void {
  foldEffects(journal, event, keptCommand(journal, event), at);
}

/** Keeps the commits, pull requests and files that a command made. False where it failed or was stopped. */
function foldEffects(journal: Journal, event: FinishedCommand, command: string, at: At): boolean {
  if (event.command.includes('git')) {
    for (const commit of commitsIn(event.command, event.output)) foldCommit(journal, commit, at);
  }
  for (const request of pullRequestsIn(event.command, event.output)) foldPullRequest(journal, request, at);
  const wasStopped = event.exitCode === null && /\b(?:aborted|interrupted)\b/i.test(event.output.slice(0, 200));
  if (event.exitCode || event.failed || wasStopped) return false;
  for (const { path, action } of changesMadeBy(command, folderOf(journal, event))) {
    if (action !== 'made') touch(journal, path, action, at);
    else if (journal.touches.findLast((it) => it.path === path)?.action === 'deleted')
      touch(journal, path, 'edited', at);
  }
  return true;
}

function keptCommand(journal: Journal, { command, output }: FinishedCommand): string {
  learnFrom(journal, output);
  if (command.length <= KEPT_LENGTH) return kept(journal, command, KEPT_LENGTH);
  learnFrom(journal, command);
  if (!command.includes('<<')) return kept(journal, command, KEPT_LENGTH);
  return withHereDocumentsCut(kept(journal, command, READ_LENGTH), KEPT_LENGTH / 4).slice(0, KEPT_LENGTH);
}

export function runOf(journal: Journal, event: HappeningOf<'command'>, at: At): RunEntry {
  const command = keptCommand(journal, event);
  const { core, purpose } = coreOf(command);
  const totals = purpose === 'check' ? totalsIn(event.output) : undefined;
  const exitCode = purpose === 'check' ? exitCodeOfCheck(command, event.exitCode, event.output) : event.exitCode;
  // A pipe into `tail` hides a failing test run's exit code, but not its totals.
  const failed =
    ((exitCode || event.failed) && (purpose !== 'probe' || event.by)) ||
    countsFailures(totals) ||
    (purpose === 'check' &&
      (exitCode === null || masksOfChecks(command).length > 0) &&
      showsFailure(event.output, core)) ||
    (purpose === 'other' && masksGit(command) && showsGitFailure(event.output));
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
    checkedIn: purpose === 'check' ? folderCheckedIn(command, folder) : undefined,
    error: failed ? errorIn(endOf(journal, event.output)) : undefined,
    totals,
    ran: ran.map((it) => it.core).join(' && ') || undefined,
    branch: branch && keptLine(journal, branch, 200),
    by: event.by,
  };
}

/** Without the line that the cut runs through, whose path would be that of no file. */
function endOf(journal: Journal, output: string): string {
  const end = kept(journal, output, ERROR_LENGTH, 'tail');
  return output.length > ERROR_LENGTH ? end.replace(/^.{0,500}\n(?=[^]{500})/, '') : end;
}

function folderOf(journal: Journal, { cwd }: FinishedCommand): string | undefined {
  return cwd ? keptLine(journal, cwd, 500) : journal.session.cwd;
}

export function foldCommit(journal: Journal, commit: Omit<HappeningOf<'commit'>, 'kind'>, at: At): void {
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

export function foldPullRequest(journal: Journal, request: Omit<HappeningOf<'pull-request'>, 'kind'>, at: At): void {
  const url = keptLine(journal, request.url, 600);
  // A link is recorded again and again, and can come before the result of the command that opened it.
  if (journal.pullRequests.some((it) => it.url === url && (it.opened || !request.opened))) return;
  const title = request.title && keptLine(journal, request.title, 160);
  append(journal.pullRequests, { line: at.line, time: at.time, url, title, opened: request.opened }, 40);
}
