// PLACEHOLDER
import type { SessionEvent } from './events';
import type { Inheritance, Ledger, RuleEdits, SessionFacts, ContextUse, Compaction } from './ledger';

/** The fold's state: plain, redacted, bounded. */
export interface Journal {
  session: SessionFacts;
}

export interface Additions {
  /** `command` events from the editor's terminals. */
  terminal?: SessionEvent[];
  ruleEdits?: RuleEdits;
  inherited?: Inheritance;
}

export function startJournal(agent: string, id: string): Journal {
  return { session: { agent, id, turns: 0, lines: 0, activity: 'idle' } };
}

export function fold(journal: Journal, event: SessionEvent): void {
  journal.session.lines = event.line;
}

/** What the status needs, at no cost. */
export function glance(journal: Journal): { session: SessionFacts; context?: ContextUse; compactions: Compaction[] } {
  return { session: journal.session, compactions: [] };
}

/** `before` gives the ledger as it stood before that line. */
export function ledgerOf(journal: Journal, _additions: Additions = {}, _before?: number): Ledger {
  return {
    session: journal.session,
    requests: [],
    rules: [],
    todos: [],
    facts: [],
    files: [],
    reads: [],
    commits: [],
    folders: [],
    tools: [],
    skills: [],
    commands: [],
    failures: [],
    processes: [],
    schedulers: [],
    subagents: [],
    scratch: [],
    logins: [],
    questions: [],
    conversation: [],
    compactions: [],
    seeds: [],
  };
}
