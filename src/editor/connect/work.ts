import { connectorById, connectors } from '../../agents/connectors';
import { type Connection, connectionOf } from '../../connection/status';
import * as workflow from '../../workflows/connect';

export { writeLauncher } from '../../connection/launcher';
export { isConnected } from '../../connection/status';

/** A plan as plain data. */
export type Plan = Omit<workflow.ConnectPlan, 'connector'> & { agent: string; name: string };

export function connections(): Promise<Connection[]> {
  return Promise.all(connectors.map(connectionOf));
}

export function canConnect(agent: string): boolean {
  return connectorById(agent) !== undefined;
}

export async function planConnect(agent: string | undefined): Promise<Plan> {
  const { connector, ...changes } = await workflow.planConnect(workflow.connectorNamed(agent));
  return { ...changes, agent: connector.id, name: connector.name };
}

export function applyConnect(plan: Plan, cli: string): Promise<workflow.Outcome> {
  return workflow.applyConnect({ ...plan, connector: workflow.connectorNamed(plan.agent) }, cli);
}

export function disconnect(agent: string | undefined): Promise<workflow.Outcome> {
  return workflow.disconnect(workflow.connectorNamed(agent));
}
