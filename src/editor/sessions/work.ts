import type { Location, Scope } from '../../agents/agent';
import type { Failure, FileChange, Request, Rule, Todo } from '../../ledger/ledger';
import { recordTerminalCommand } from '../../sessions/terminal-log';
import { chooseSession, editRules, openSession, type OpenSession } from '../../workflows/open';
import { takeSnapshot } from '../../workflows/snapshot';
import type { Address } from './watched';
import { Watcher, type News } from './watcher';

/** What a person can see and pick from: the rules in force, what is open, and the changed files. */
export interface Outline {
  rules: Rule[];
  requests: Request[];
  todos: Todo[];
  failures: Failure[];
  files: FileChange[];
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- The table is its own type.
export function sessionCalls(tell: (news: News) => void) {
  const watcher = new Watcher(tell);
  return {
    watch: (scope: Scope) => watcher.watch(scope),
    scan: () => watcher.scan(),
    list: () => watcher.list(),
    open: (location: Location, keep: boolean) => watcher.open(location, keep),
    announce: (location: Location) => watcher.announce(location),
    checkProcesses: () => watcher.checkProcesses(),
    chooseSession,
    recordTerminalCommand,
    outlineOf: async (address: Address) => outlineOf(await openAt(address)),
    takeSnapshot: async (address: Address) => takeSnapshot(await openAt(address)),
    async editRules(address: Address, change: Parameters<typeof editRules>[1]): Promise<Rule[]> {
      const { rules } = outlineOf(await editRules(await openAt(address), change));
      await watcher.open(address.location, false);
      return rules;
    },
  };
}

/** The whole ledger, whose cost grows with the session. It is built only for work that needs it, and stays here. */
export function openAt({ location, cwd }: Address): Promise<OpenSession> {
  return openSession(location, { lazy: true, evenIfDeleted: true, cwd });
}

function outlineOf({ ledger: { rules, requests, todos, failures, files } }: OpenSession): Outline {
  return {
    rules: rules.filter(({ status }) => status === 'active'),
    requests: requests.filter(({ status }) => status === 'open'),
    todos: todos.filter(({ status }) => status !== 'done'),
    failures: failures.filter(({ status }) => status === 'open'),
    files,
  };
}
