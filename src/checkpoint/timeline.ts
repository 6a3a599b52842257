import type { Item, Ledger, Source } from '../ledger/ledger';

/** More lines than any transcript has. */
const SESSION_SPAN = 2 ** 32;

/**
 * The ledger with lines that can be compared. Each session numbers its own from 1, so those of the sessions that this
 * one resumed are moved below zero, the oldest lowest. A rule keeps its line, by which a block knows it.
 */
export function onOneTimeline(ledger: Ledger): Ledger {
  const { id } = ledger.session;
  const plan = ledger.plan ?? ledger.earlierPlan;
  const earlier = earlierSessions(ledger);
  const moved = <Entry extends Item>(item: Entry): Entry => {
    const { session, line, origin } = item.source;
    if (session === id || origin === 'terminal') return item;
    const sessionsAgo = earlier.length - earlier.indexOf(session);
    return { ...item, source: { ...item.source, line: line - sessionsAgo * SESSION_SPAN } };
  };
  return {
    ...ledger,
    goal: ledger.goal && moved(ledger.goal),
    requests: ledger.requests.map((it) => (it.outcome ? { ...moved(it), outcome: moved(it.outcome) } : moved(it))),
    plan: plan && moved(plan),
    todos: ledger.todos.map(moved),
    facts: ledger.facts.map(moved),
    files: ledger.files.map(moved),
    commits: ledger.commits.map(moved),
    pullRequests: ledger.pullRequests?.map(moved),
    failures: ledger.failures.map(moved),
    processes: ledger.processes.map(moved),
    schedulers: ledger.schedulers.map(moved),
    subagents: ledger.subagents.map(moved),
    questions: ledger.questions.map(moved),
  };
}

/** Oldest first. A session that only carried on has no request of its own, so each list adds those that it knows. */
function earlierSessions({ session, requests, facts, files, commits, failures, processes, todos }: Ledger): string[] {
  const exchanges = requests.flatMap((it) => [it, it.outcome ?? it]);
  const order: string[] = [];
  for (const list of [facts, exchanges, files, commits, failures, processes, todos]) {
    const sessions = new Set(list.map(({ source }) => source.session));
    sessions.delete(session.id);
    let next = order.length;
    for (const id of [...sessions].reverse()) {
      if (!order.includes(id)) order.splice(next, 0, id);
      next = order.indexOf(id);
    }
  }
  return order;
}

/** The line as its own transcript numbers it. */
export function citedLine({ line }: Source): number {
  return line < 0 ? line - Math.floor(line / SESSION_SPAN) * SESSION_SPAN : line;
}
