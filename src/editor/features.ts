import * as vscode from 'vscode';
import { activate as audit } from './audit';
import { saveAutomatically } from './automatic-saves';
import { activate as blocks } from './blocks';
import { activate as chat } from './chat';
import { createCommands } from './commands';
import { activate as connect } from './connect';
import { activate as distill } from './distill';
import { activate as doctor } from './doctor';
import { createDocuments } from './documents';
import { createLog } from './log';
import { activate as models } from './models';
import { activate as save } from './save';
import type { Action, Services } from './services';
import { registerSessionCommands } from './sessions/commands';
import { SessionTracker } from './sessions/tracker';
import { SessionsView } from './sessions/view';
import { moveChoicesToSettings } from './silencing';
import { activate as skills } from './skills';
import { showStatusBar } from './status/status-bar';
import { warnOfCompactions } from './status/warnings';
import { AgentTerminals } from './terminals/agent-terminals';
import { recordTerminals } from './terminals/record';
import { activate as tour } from './tour';
import { handOver } from './typing/hand-over';
import { Typist } from './typing/typist';
import { createWorkspace } from './workspace';

/** Starts every feature, and gives what is left to do when the window closes. */
export function startFeatures(context: vscode.ExtensionContext): () => Promise<void> {
  let saveOnClose: (() => Promise<unknown>) | undefined;
  const log = createLog(vscode.window.createOutputChannel('Session Distiller', { log: true }));
  const tracker = new SessionTracker(context, log);
  const { worker } = tracker;
  const view = new SessionsView(context, tracker, log);
  const terminals = new AgentTerminals(context, tracker, log);
  const typist = new Typist(tracker, terminals);
  const actions: Action[] = [];
  const services: Services = {
    context,
    log,
    commands: createCommands(context, log),
    workspace: createWorkspace(context, log, worker.call),
    documents: createDocuments(context),
    sessions: tracker,
    inWorker: worker.call,
    agents: {
      send: (session, text, what) => typist.send(session, text, what),
      run: (session, command) => typist.run(session, command),
      handOver: (text, options) => handOver(terminals, text, options),
    },
    addAction: (action) => void actions.push(action),
    addSessionRows: (rows) => view.addRows(rows),
    redrawSessions: view.redraw,
  };

  const features: Record<string, (services: Services) => unknown> = {
    sessions: () => registerSessionCommands(services, tracker),
    'the status bar': () => showStatusBar(services, tracker, actions),
    'silenced notifications': () => moveChoicesToSettings(context),
    warnings: () => warnOfCompactions(services, actions),
    terminals: () => recordTerminals(services, tracker),
    typing: () =>
      services.commands.register('distill.compact', async (it?: unknown) =>
        typist.run(await tracker.resolve(it), 'compact'),
      ),
    distill,
    'automatic saves': () => (saveOnClose = saveAutomatically(services)),
    save,
    blocks,
    skills,
    connect,
    models,
    audit,
    doctor,
    chat,
    tour,
  };
  for (const [name, start] of Object.entries(features)) log.background(`Starting ${name}`, () => start(services));

  // The editor disposes the subscriptions without waiting for this, so the worker is not among them.
  return async () => {
    await saveOnClose?.();
    await worker.stop();
  };
}
