// For the suites in test/editor, which run inside the extension host. HOME is the editor's temporary one.
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { writeIn } from './profile';

export { eventually, until } from './until';

export const home = homedir();
export const project = vscode.workspace.workspaceFolders[0].uri.fsPath;
export const write = (name, text) => writeIn(project, name, text);
export const execute = (command, ...args) => vscode.commands.executeCommand(command, ...args);

/** `name` is the whole name, such as `distill.git.gate`. */
export function configure(name, value) {
  return vscode.workspace.getConfiguration().update(name, value, vscode.ConfigurationTarget.Global);
}
