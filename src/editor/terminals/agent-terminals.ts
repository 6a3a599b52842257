import * as vscode from 'vscode';
import type { Agent } from '../../agents/agent';
import type { Log, WatchedSession } from '../services';
import type { SessionTracker } from '../sessions/tracker';
import { agentStartedBy } from './command-line';

/** An agent that runs in a terminal now. `session` is the key of the last one prompted while it had the focus. */
interface Occupant {
  agent: Agent;
  session?: string;
}

/** Knows which terminal holds which session: by process where the agent records one, else by what was typed where. */
export class AgentTerminals {
  private readonly occupants = new Map<vscode.Terminal, Occupant>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly tracker: SessionTracker,
    log: Log,
  ) {
    context.subscriptions.push(
      vscode.window.onDidStartTerminalShellExecution(({ terminal, execution }) => {
        const agent = agentStartedBy(execution.commandLine.value);
        if (agent) this.occupy(terminal, agent);
        else this.vacate(terminal);
      }),
      vscode.window.onDidEndTerminalShellExecution(({ terminal }) => this.vacate(terminal)),
      vscode.window.onDidCloseTerminal((terminal) => this.vacate(terminal)),
      vscode.window.onDidChangeActiveTerminal((terminal) =>
        log.background('Following the focus', () => this.follow(terminal)),
      ),
      vscode.window.tabGroups.onDidChangeTabs(({ changed }) => this.followPanel(changed.find((tab) => tab.isActive))),
      tracker.onPrompted((session) => this.bind(session)),
    );
  }

  occupy(terminal: vscode.Terminal, agent: Agent): void {
    this.occupants.set(terminal, { agent });
  }

  /** The session's own terminal. Where that is not known, those that run its agent and may be it. */
  async candidatesFor(session: WatchedSession): Promise<vscode.Terminal[]> {
    await this.tracker.worker.call('checkProcesses');
    const pid = this.tracker.processOf(session)?.pid;
    if (pid !== undefined) {
      for (const terminal of vscode.window.terminals)
        if ((await processesIn(terminal)).includes(pid)) return [terminal];
      return [];
    }
    const occupied = [...this.occupants].filter(([, { agent }]) => agent === session.agent);
    const own = occupied.filter(([, occupant]) => occupant.session === session.key);
    if (own.length > 0) return own.map(([terminal]) => terminal);
    const unknown: vscode.Terminal[] = [];
    for (const [terminal, occupant] of occupied) {
      const pids = await processesIn(terminal);
      const holdsAnother = this.tracker.processes.some((it) => pids.includes(it.pid));
      if (occupant.session === undefined && !holdsAnother) unknown.push(terminal);
    }
    return unknown;
  }

  private bind(session: WatchedSession): void {
    if ([...this.occupants.values()].some((occupant) => occupant.session === session.key)) return;
    const occupant = vscode.window.activeTerminal && this.occupants.get(vscode.window.activeTerminal);
    if (occupant?.agent !== session.agent || this.tracker.processOf(session)) return;
    if (occupant.session) this.tracker.end({ key: occupant.session });
    occupant.session = session.key;
  }

  private vacate(terminal: vscode.Terminal): void {
    const key = this.occupants.get(terminal)?.session;
    this.occupants.delete(terminal);
    if (key) this.tracker.end({ key });
    if (this.tracker.all().some((session) => this.tracker.processOf(session))) this.tracker.scan();
  }

  private async follow(terminal: vscode.Terminal | undefined): Promise<void> {
    if (!terminal) return;
    const sessions = this.tracker.all();
    const pids = sessions.some((it) => this.tracker.processOf(it)) ? await processesIn(terminal) : [];
    const session =
      sessions.find((it) => pids.includes(this.tracker.processOf(it)?.pid ?? -1)) ??
      sessions.find(({ key }) => key === this.occupants.get(terminal)?.session);
    if (session && terminal === vscode.window.activeTerminal) this.tracker.focus(session);
  }

  /** The editor says nothing of what an agent's panel shows, but its tab bears the session's title. */
  private followPanel(tab: vscode.Tab | undefined): void {
    if (!tab || tab.input instanceof vscode.TabInputText) return;
    const session = this.tracker.all().find(({ ledger }) => ledger.session.title === tab.label);
    if (session) this.tracker.focus(session);
  }
}

/** None for a terminal whose process has just gone. */
async function processesIn(terminal: vscode.Terminal): Promise<number[]> {
  const [pid, { default: pidtree }] = await Promise.all([terminal.processId, import('pidtree')]);
  return pid ? pidtree(pid, { root: true }).catch(() => []) : [];
}
