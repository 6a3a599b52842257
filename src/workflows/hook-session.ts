import type { Location } from '../agents/agent';
import type { Connector, HookCall } from '../agents/connector';
import type { SessionFacts } from '../ledger/ledger';

/** With a preface this stays within 9,500 bytes, which every agent takes whole. */
export const BUDGET_TOKENS = 2300;

export async function locationOf({ transcript, session, lookUpFrom: cwd }: HookCall): Promise<Location | undefined> {
  if (transcript) return { path: transcript };
  return cwd ? (await import('../sessions/choose')).chooseSession({ session, cwd }) : undefined;
}

/** False for an empty session, and for another agent's, whose hook this is not. */
export function isServedBy(connector: Connector, { agent, turns }: SessionFacts): boolean {
  return agent === connector.id && turns > 0;
}
