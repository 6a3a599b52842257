import { isResumeText, RESUMPTION } from '../fold/our-texts';
import type { Journal, RunEntry } from '../journal';
import { coreOf } from '../language/shell';
import { folderCheckedIn, folderEnteredBy } from '../language/shell-files';
import type { Failure, FileChange, Inheritance, Item, Ledger, PullRequest } from '../ledger';
import { enclosingAmong } from '../paths';
import { clip } from '../text';
import { requestsAcross, withTasksEnded } from './inherited-requests';
import { distinct } from './item';
import { failuresBefore } from './runs';

/** A workstream can go on for months, so only this much of the agent's words and of settled requests is taken over. */
const TAKEN_OVER = { facts: 2000, requests: 500, subagents: 40 };

/** What the earlier sessions left open stays so until this one shows otherwise. `runs` include the terminal's. */
export function inherit(ledger: Ledger, earlier: Inheritance, journal: Journal, runs: RunEntry[]): Ledger {
  const { session } = ledger;
  const ownLine = ({ source }: Item): number => (source.session === session.id ? source.line : 0);
  const requests = requestsAcross(
    { ...earlier, requests: newest(earlier.requests, TAKEN_OVER.requests, ({ status }) => status === 'open') },
    journal,
  );
  const facts = newest(earlier.facts, TAKEN_OVER.facts, ({ by }) => by === 'user');
  const goal = earlier.goal && !isResumeText(earlier.goal.text) ? earlier.goal : undefined;
  const hasSpoken = journal.turns.some(({ text }) => text !== RESUMPTION);
  // This session knows what became of a job that it started again.
  const restarted = new Set(journal.jobs.map(({ kind, text, detail }) => (kind === 'scheduler' ? detail : text)));
  const isLeft = ({ source }: Item): boolean => !restarted.has(source.quote);
  return {
    ...ledger,
    session: { ...session, title: session.title ?? (goal && clip(goal.text, 60)) },
    goal: goal ?? ledger.goal,
    requests,
    rules: withTasksEnded(ledger.rules, requests, session.id),
    earlierPlan: earlier.plan,
    todos: ledger.todos.length > 0 ? ledger.todos : (earlier.todos ?? []),
    facts: both(
      facts.filter(({ text }) => !isResumeText(text)),
      ledger.facts,
    ),
    files: filesAcross(earlier.files ?? [], ledger.files),
    commits: both(earlier.commits, ledger.commits).sort((a, b) => ownLine(a) - ownLine(b)),
    pullRequests: pullRequestsAcross(earlier.pullRequests ?? [], ledger.pullRequests ?? []),
    failures: both(failuresSince(earlier.failures ?? [], journal, runs), ledger.failures),
    processes: both(earlier.processes?.filter(isLeft), ledger.processes),
    schedulers: both(earlier.schedulers?.filter(isLeft), ledger.schedulers),
    subagents: [
      ...(earlier.subagents ?? []).filter(({ findings }) => findings).slice(-TAKEN_OVER.subagents),
      ...ledger.subagents,
    ],
    logins: both(earlier.logins, ledger.logins),
    questions: hasSpoken ? ledger.questions : both(earlier.questions, ledger.questions),
  };
}

/** The last `count` entries, beside those that stay whatever their age. */
function newest<Entry>(entries: Entry[] | undefined, count: number, stays: (entry: Entry) => boolean): Entry[] {
  const passing = new Set(entries?.filter((it) => !stays(it)).slice(0, -count));
  return entries?.filter((it) => !passing.has(it)) ?? [];
}

function both<Entry extends Item>(earlier: Entry[] | undefined, own: Entry[]): Entry[] {
  return distinct([...(earlier ?? []), ...own]);
}

function filesAcross(earlier: FileChange[], own: FileChange[]): FileChange[] {
  const before = new Map(earlier.map((file) => [file.id, file]));
  const removals = own.filter(({ action }) => action === 'deleted');
  const removalsAbove = enclosingAmong(removals, ({ text }) => text);
  const left = earlier.map((file): FileChange =>
    removalsAbove(file.text).length > 0 ? { ...file, action: 'deleted' } : file,
  );
  const changed = own.map((file): FileChange => {
    const old = before.get(file.id);
    if (!old || old.action === 'deleted' || file.action === 'deleted') return file;
    return { ...file, action: old.action, symbols: [...new Set([...file.symbols, ...old.symbols])].slice(0, 8) };
  });
  return both(left, changed);
}

/** A later session that pushes to a pull request only links it. */
function pullRequestsAcross(earlier: PullRequest[], own: PullRequest[]): PullRequest[] {
  const opened = new Set(earlier.filter((it) => it.opened).map(({ id }) => id));
  return both(
    earlier,
    own.filter(({ id }) => !opened.has(id)),
  );
}

/** An open failure is judged as if this session had begun with it. */
function failuresSince(earlier: Failure[], journal: Journal, runs: RunEntry[]): Failure[] {
  const failureOf = failuresBefore(journal, runs);
  return earlier.flatMap((failure): Failure[] => {
    if (failure.status === 'fixed') return [failure];
    const { source, exitCode, cwd, error, tried } = failure;
    const command = source.quote || failure.text;
    const checkedIn = folderEnteredBy(command) ? undefined : folderCheckedIn(command, cwd);
    const by = source.origin && 'user';
    const run: RunEntry = { ...coreOf(command), line: 0, turn: 0, command, exitCode, cwd, checkedIn, error, by };
    const now = failureOf(run);
    if (!now) return [];
    const files = [...new Set([...tried.files, ...now.tried.files])].slice(-8);
    const commands = [...new Set([...tried.commands, ...now.tried.commands])].slice(-4);
    return [
      { ...failure, status: now.status, ...(now.passUnseen && { passUnseen: true }), tried: { files, commands } },
    ];
  });
}
