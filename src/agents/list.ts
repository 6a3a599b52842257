import type { Agent } from './agent';
import { codex } from './codex';

export const agents: Agent[] = [codex];

export function agentById(id: string): Agent | undefined {
  return agents.find((agent) => agent.id === id);
}
