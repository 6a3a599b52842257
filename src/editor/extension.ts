import * as vscode from 'vscode';
import { activate as audit } from './audit';
import { activate as blocks } from './blocks';
import { activate as chat } from './chat';
import { createCommands } from './commands';
import { activate as connect } from './connect';
import { activate as doctor } from './doctor';
import { createDocuments } from './documents';
import { createLog } from './log';
import { activate as models } from './models';
import { activate as save } from './save';
import type { Services } from './services';
import { activate as skills } from './skills';
import { createWorkspace } from './workspace';

const features: Record<string, (services: Services) => unknown> = {
  save,
  blocks,
  skills,
  connect,
  models,
  audit,
  doctor,
  chat,
};

export function activate(context: vscode.ExtensionContext): void {
  const log = createLog(vscode.window.createOutputChannel('Session Distiller', { log: true }));
  const never = new vscode.EventEmitter<never>().event;
  const unbuilt = (): Promise<never> => Promise.reject(new Error('Not built yet.'));
  const services: Services = {
    context,
    log,
    commands: createCommands(context, log),
    workspace: createWorkspace(context, log),
    documents: createDocuments(context),
    // PLACEHOLDER
    sessions: {
      ready: Promise.resolve(),
      active: () => undefined,
      all: () => [],
      resolve: unbuilt,
      onChanged: never,
      onStarted: never,
      onTurnEnded: never,
      onLevelCrossed: never,
      onCompacted: never,
      onEnded: never,
    },
    agents: { send: unbuilt, run: unbuilt, handOver: unbuilt },
    addAction: () => undefined,
    addSessionRows: () => () => undefined,
  };
  for (const [name, start] of Object.entries(features)) log.background(`Starting ${name}`, () => start(services));
}
