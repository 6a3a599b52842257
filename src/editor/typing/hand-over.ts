import * as vscode from 'vscode';
import { agentById, agents } from '../../agents/list';
import { programOf } from '../../agents/program';
import { DistillError } from '../../errors';
import { copyText } from '../clipboard';
import type { Destination } from '../services';
import type { AgentTerminals } from '../terminals/agent-terminals';
import { currentSettings } from '../workspace';

const NEW_CHAT = 'workbench.action.chat.newChat';

export async function handOver(
  terminals: AgentTerminals,
  text: string,
  { to, cwd }: { to?: Destination; cwd?: string } = {},
): Promise<Destination | undefined> {
  const destination = to ?? (await pickDestination());
  if (destination === 'clipboard') await copyText(text, 'the text for a fresh session');
  else if (destination === 'chat') await openChat(text);
  else if (destination) await openTerminal(terminals, destination.agent, text, cwd);
  return destination;
}

async function pickDestination(): Promise<Destination | undefined> {
  const choices: { label: string; to: Destination }[] = [{ label: '$(clippy) Clipboard', to: 'clipboard' }];
  if (await hasChat()) choices.push({ label: '$(comment-discussion) New Chat', to: 'chat' });
  for (const agent of vscode.workspace.isTrusted ? agents : []) {
    if (!agent.terminal || !programOf(agent, currentSettings())) continue;
    choices.push({ label: `$(terminal) New ${agent.name} Terminal`, to: { agent: agent.id } });
  }
  return (await vscode.window.showQuickPick(choices, { placeHolder: 'Where should it go?' }))?.to;
}

async function hasChat(): Promise<boolean> {
  return (await vscode.commands.getCommands(true)).includes(NEW_CHAT);
}

/** The text waits in the input box, so that the user chooses the model and sends it. */
async function openChat(text: string): Promise<void> {
  if (!(await hasChat())) throw new DistillError('failed', 'This editor has no chat view.');
  await vscode.commands.executeCommand('workbench.action.chat.open');
  await vscode.commands.executeCommand(NEW_CHAT);
  await vscode.commands.executeCommand('workbench.action.chat.open', { query: text, isPartialQuery: true });
}

/** The agent is the terminal's own process, so no shell reads the text. */
async function openTerminal(terminals: AgentTerminals, id: string, text: string, cwd?: string): Promise<void> {
  const agent = agentById(id);
  if (!agent?.terminal) throw new DistillError('usage', `"${id}" is not an agent that runs in a terminal.`);
  if (!vscode.workspace.isTrusted) throw new DistillError('failed', 'No agent is started in an untrusted workspace.');
  const shellPath = programOf(agent, currentSettings());
  if (!shellPath)
    throw new DistillError('not-found', `${agent.name} is not on the PATH; name it in distill.agents.paths.`);

  // Windows gives a batch file's arguments to cmd.exe, which would run parts of them.
  const isBatchFile = /\.(?:cmd|bat)$/i.test(shellPath);
  const shellArgs = isBatchFile ? [] : agent.terminal.promptArguments(text);
  const terminal = vscode.window.createTerminal({ name: agent.name, shellPath, shellArgs, cwd, isTransient: true });
  terminals.occupy(terminal, agent);
  terminal.show();
  if (!isBatchFile) return;
  await vscode.env.clipboard.writeText(text);
  void vscode.window.showInformationMessage(`Copied the text. Paste it into ${agent.name} once it has started.`);
}
