import type { Connector } from '../agents/connector';
import { connectorById } from '../agents/connectors';
import { DistillError } from '../errors';
import { readHookFile, settingsIn, withHooks, withoutHooks } from './hook-file';
import { lastRunOf } from './hook-state';
import { isHookCommand, launcherWorks } from './launcher';

export interface Connection {
  agent: string;
  name: string;
  file: string;
  installed: boolean;
  /** False while the agent waits for the user to trust the hooks. */
  trusted: boolean;
  lastRanAt?: number;
  /** Why installed hooks do not work, or why the file cannot be read. */
  problem?: { what: string; fix: string };
}

/** True when the agent will run our hooks, so that its state comes back by itself. */
export async function isConnected(agent: string): Promise<boolean> {
  const connector = connectorById(agent);
  const connection = connector && (await connectionOf(connector));
  return connection !== undefined && connection.installed && !connection.problem;
}

export async function connectionOf(connector: Connector): Promise<Connection> {
  const { id: agent, name } = connector;
  const file = connector.file();
  const connection = { agent, name, file, installed: false, trusted: true, lastRanAt: lastRunOf(agent) };
  const fix = `Run \`distill connect ${agent}\`.`;
  try {
    const text = await readHookFile(file);
    if (text === undefined || withoutHooks(connector, text) === text) return connection;
    connection.installed = true;
    if (withHooks(connector, text) !== text) {
      return { ...connection, problem: { what: 'Some hooks are missing or out of date.', fix } };
    }
    if (!(await launcherWorks())) {
      return { ...connection, problem: { what: 'The hooks lead to a command line that has gone.', fix } };
    }
    const problem = await connector.obstacle?.(settingsIn(connector, text), (hook) =>
      isHookCommand(hook.command, agent),
    );
    return { ...connection, trusted: problem?.kind !== 'untrusted', problem };
  } catch (error) {
    if (!(error instanceof DistillError)) throw error;
    return { ...connection, problem: { what: error.message, fix: 'Repair the file.' } };
  }
}
