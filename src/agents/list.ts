import type { Agent } from './agent';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { dsh } from './dsh';
import { gemini } from './gemini';
import { opencode } from './opencode';
import { pi } from './pi';
import { vscodeChat } from './vscode';

export const agents: Agent[] = [claude, codex, vscodeChat, gemini, copilot, opencode, dsh, pi, cursor];

export function agentById(id: string): Agent | undefined {
  return agents.find((agent) => agent.id === id);
}
