import type { Item, Ledger, Source } from '../ledger/ledger';

/** More lines than any transcript has. */
const SESSION_SPAN = 2 ** 32;

/**
 * The ledger with lines that can be compared. Each session numbers its own from 1, so those of the sessions that this
 * one resumed are moved below zero, the oldest lowest. A rule keeps its line, by which a block knows it.
 */
export function onOneTimeline(ledger: Ledger): Ledger {
  const { id } = ledger.session;
  const earlier = [...new Set(ledger.requests.map(({ source }) => source.session))].filter((it) => it !== id);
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
    todos: ledger.todos.map(moved),
    facts: ledger.facts.map(moved),
    files: ledger.files.map(moved),
    commits: ledger.commits.map(moved),
    failures: ledger.failures.map(moved),
    processes: ledger.processes.map(moved),
    schedulers: ledger.schedulers.map(moved),
    questions: ledger.questions.map(moved),
  };
}

/** The line as its own transcript numbers it. */
export function citedLine({ line }: Source): number {
  return line < 0 ? line - Math.floor(line / SESSION_SPAN) * SESSION_SPAN : line;
}
