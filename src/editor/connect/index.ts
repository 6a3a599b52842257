import { basename, delimiter, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { Connector } from '../../agents/connector';
import { connectors } from '../../agents/connectors';
import { stringOf } from '../../agents/json';
import { launcherPath, writeLauncher } from '../../connection/launcher';
import { type Connection, connectionOf } from '../../connection/status';
import { DistillError } from '../../errors';
import { redact } from '../../secrets/redact';
import {
  applyConnect,
  type ConnectPlan,
  connectorNamed,
  disconnect,
  type Outcome,
  planConnect,
} from '../../workflows/connect';
import type { Services } from '../services';

/** Both commands take `{ agent }` and then ask nothing. `distill.connect` also takes an agent's id, and then asks. */
export function activate(services: Services): void {
  const { context, commands } = services;
  const cli = context.asAbsolutePath('dist/cli.js');

  services.log.background('Writing the launcher', () => writeLauncher(cli));
  const variables = context.environmentVariableCollection;
  variables.description = 'Puts `distill` on the PATH.';
  // A login shell resets the PATH, so it is set again once the shell has started.
  variables.prepend('PATH', dirname(launcherPath()) + delimiter, {
    applyAtProcessCreation: true,
    applyAtShellIntegration: true,
  });

  commands.register('distill.connect', async (argument?: unknown) => {
    if (commands.isCall(argument)) {
      const plan = await planConnect(connectorNamed(stringOf(argument.agent)));
      return applyConnect(argument.skill === false ? { ...plan, skill: undefined } : plan, cli);
    }
    const connector = typeof argument === 'string' ? connectorNamed(argument) : await pick('Connect', () => true);
    return told(await applyConnect(await agreed(services, await planConnect(connector)), cli));
  });

  commands.register('distill.disconnect', async (argument?: unknown) => {
    if (commands.isCall(argument)) return disconnect(connectorNamed(stringOf(argument.agent)));
    return told(await disconnect(await pick('Disconnect', ({ installed }) => installed)));
  });

  services.addAction({
    label: '$(plug) Connect an Agent…',
    detail: 'Have its rules and state come back by themselves after a compaction',
    command: 'distill.connect',
    order: 80,
  });
}

async function pick(verb: string, fits: (connection: Connection) => boolean): Promise<Connector> {
  const items = (await Promise.all(connectors.map(connectionOf))).filter(fits).map((connection) => ({
    label: connection.name,
    description: connection.installed ? 'connected' : undefined,
    detail: connection.problem?.what,
    agent: connection.agent,
  }));
  if (items.length === 0) throw new DistillError('not-found', 'No agent is connected.');
  const item = await vscode.window.showQuickPick(items, { title: `${verb} an Agent` });
  if (!item) throw new DistillError('cancelled', 'No agent was picked.');
  return connectorNamed(item.agent);
}

/** The part of the plan that the user agrees to. A quick pick leaves the diff in view, which a dialog would cover. */
async function agreed(services: Services, plan: ConnectPlan): Promise<ConnectPlan> {
  const { connector, hooks, skill } = plan;
  const shown = hooks ?? skill;
  if (!shown) return plan;
  const title = `Connect ${connector.name}`;
  await services.documents.diff(title, basename(shown.path), redact(shown.before ?? ''), redact(shown.after ?? ''));

  const choices: (vscode.QuickPickItem & { plan: ConnectPlan })[] = [];
  if (skill) {
    const detail = 'With the skill you can say "save session" or "wrap up" to the agent';
    choices.push({ label: hooks ? 'Connect, and add the skill' : 'Add the skill', detail, plan });
  }
  if (hooks) choices.push({ label: 'Connect', detail: 'Add only the hooks', plan: { connector, hooks } });
  const placeHolder = `This changes ${shown.path}`;
  const choice = await vscode.window.showQuickPick(choices, { title, placeHolder, ignoreFocusOut: true });
  if (!choice) throw new DistillError('cancelled', 'Nothing was changed.');
  return choice.plan;
}

function told(outcome: Outcome): Outcome {
  void vscode.window.showInformationMessage(outcome.message);
  return outcome;
}
