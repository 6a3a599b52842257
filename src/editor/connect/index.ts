import { basename, delimiter, dirname } from 'node:path';
import * as vscode from 'vscode';
import { stringOf } from '../../agents/json';
import { launcherPath } from '../../connection/launcher';
import type { Connection } from '../../connection/status';
import { DistillError } from '../../errors';
import { redact } from '../../secrets/redact';
import type { Outcome } from '../../workflows/connect';
import { answered } from '../commands';
import { plainText } from '../plain-text';
import type { Services } from '../services';
import type { Plan } from './work';

/** Both commands take `{ agent }` and then ask nothing. `distill.connect` also takes an agent's id, and then asks. */
export function activate(services: Services): void {
  const { context, commands, inWorker } = services;
  const cli = context.asAbsolutePath('dist/cli.js');

  services.log.background('Writing the launcher', () => inWorker('writeLauncher', cli));
  const variables = context.environmentVariableCollection;
  variables.description = 'Puts `distill` on the PATH.';
  // A login shell resets the PATH, so it is set again once the shell has started.
  variables.prepend('PATH', dirname(launcherPath()) + delimiter, {
    applyAtProcessCreation: true,
    applyAtShellIntegration: true,
  });

  commands.register('distill.connect', async (argument?: unknown) => {
    if (commands.isCall(argument)) {
      const plan = await inWorker('planConnect', stringOf(argument.agent));
      return inWorker('applyConnect', argument.skill === false ? { ...plan, skill: undefined } : plan, cli);
    }
    const agent = typeof argument === 'string' ? argument : await pick('Connect', await inWorker('connections'));
    return told(await inWorker('applyConnect', await agreed(services, await inWorker('planConnect', agent)), cli));
  });

  commands.register('distill.disconnect', async (argument?: unknown) => {
    if (commands.isCall(argument)) return inWorker('disconnect', stringOf(argument.agent));
    const connected = (await inWorker('connections')).filter(({ installed }) => installed);
    return told(await inWorker('disconnect', await pick('Disconnect', connected)));
  });

  services.addAction({
    label: '$(plug) Connect an Agent…',
    detail: 'Restore its rules and state after each compaction',
    command: 'distill.connect',
    order: 65,
  });
}

async function pick(verb: string, connections: Connection[]): Promise<string> {
  const items = connections.map((connection) => ({
    label: connection.name,
    description: connection.installed ? 'connected' : undefined,
    detail: connection.problem && plainText(connection.problem.what),
    agent: connection.agent,
  }));
  if (items.length === 0) throw new DistillError('not-found', 'No agent is connected.');
  return answered(await vscode.window.showQuickPick(items, { title: `${verb} an Agent` })).agent;
}

/** The part of the plan that the user agrees to. A quick pick leaves the diff in view, which a dialog would cover. */
async function agreed(services: Services, plan: Plan): Promise<Plan> {
  const { name, hooks, skill } = plan;
  const shown = hooks ?? skill;
  if (!shown) return plan;
  const title = `Connect ${name}`;
  const closeDiff = await services.documents.diff(
    title,
    basename(shown.path),
    redact(shown.before ?? ''),
    redact(shown.after ?? ''),
  );

  const choices: (vscode.QuickPickItem & { plan: Plan })[] = [];
  if (skill) {
    const detail = 'With the skill you can say "save session" or "wrap up" to the agent';
    choices.push({ label: hooks ? 'Connect, and add the skill' : 'Add the skill', detail, plan });
  }
  if (hooks) choices.push({ label: 'Connect', detail: 'Add only the hooks', plan: { ...plan, skill: undefined } });
  const placeHolder = `This changes ${shown.path}`;
  const choice = await vscode.window.showQuickPick(choices, { title, placeHolder, ignoreFocusOut: true });
  await closeDiff();
  return answered(choice).plan;
}

function told(outcome: Outcome): Outcome {
  void vscode.window.showInformationMessage(plainText(outcome.message, 1000));
  return outcome;
}
