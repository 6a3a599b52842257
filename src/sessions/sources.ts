import type { Agent } from '../agents/agent';
import { agents } from '../agents/list';
import { terminalSource } from './terminal-log';

/** All that has sessions: the agents, and the editor's terminals when no agent is at work. */
export const sources: Agent[] = [...agents, terminalSource];

export function sourceById(id: string): Agent | undefined {
  return sources.find((source) => source.id === id);
}
