import * as vscode from 'vscode';
import { terminalSource } from '../../sessions/terminal-log';
import { isInside } from '../../store/files';
import type { Services, WatchedSession } from '../services';
import type { SessionTracker } from '../sessions/tracker';
import { currentSettings, windowFolders } from '../workspace';
import { agentStartedBy } from './command-line';
import { endOfOutput } from './output';

interface Started {
  output: Promise<string>;
  session: Promise<WatchedSession | undefined>;
}

/** Adds each command that the user runs to the session that was active when it started. */
export function recordTerminals({ context, log, inWorker }: Services, tracker: SessionTracker): void {
  const started = new WeakMap<vscode.TerminalShellExecution, Started>();
  /** Commands are stored in the order in which they ended. */
  let recording: Promise<unknown> = Promise.resolve();

  async function record({ execution, exitCode }: vscode.TerminalShellExecutionEndEvent, start: Started): Promise<void> {
    const [command, cwd, time] = [execution.commandLine.value.trim(), execution.cwd?.fsPath, Date.now()];
    const folders = windowFolders();
    const folder = folders.find((it) => cwd && isInside(it, cwd)) ?? folders[0];
    const active = await start.session;
    const session = active?.agent === terminalSource ? undefined : active;
    const owner = session ? { agent: session.agent.id, id: session.ledger.session.id } : folder && { folder };
    if (!command || !owner || agentStartedBy(command)) return;
    const output = exitCode ? await start.output : '';
    await inWorker('recordTerminalCommand', owner, {
      command,
      exitCode: exitCode ?? null,
      output,
      cwd,
      time,
    });
    await (session ? inWorker('announce', session.location) : inWorker('scan'));
  }

  context.subscriptions.push(
    vscode.window.onDidStartTerminalShellExecution(({ execution }) => {
      if (!currentSettings()['terminal.watch'] || agentStartedBy(execution.commandLine.value)) return;
      started.set(execution, {
        output: endOfOutput(execution.read()),
        session: tracker.ready.then(() => tracker.active()),
      });
    }),
    vscode.window.onDidEndTerminalShellExecution((event) => {
      const start = started.get(event.execution);
      if (!start) return;
      const next = (): Promise<void> => record(event, start);
      recording = recording.then(next, next);
      log.background('Recording a terminal command', () => recording);
    }),
  );
}
