import { claudeConnector } from './claude/hooks';
import { codexConnector } from './codex/hooks';
import type { Connector } from './connector';
import { copilotConnector } from './copilot/hooks';
import { geminiConnector } from './gemini/hooks';
import { opencodeConnector } from './opencode/hooks';
import { vscodeConnector } from './vscode/hooks';

/** The agents that can be connected. */
export const connectors: Connector[] = [
  claudeConnector,
  codexConnector,
  vscodeConnector,
  geminiConnector,
  copilotConnector,
  opencodeConnector,
];

export function connectorById(id: string | undefined): Connector | undefined {
  return connectors.find((connector) => connector.id === id?.toLowerCase());
}
