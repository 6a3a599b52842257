import * as vscode from 'vscode';
import { messageOf } from '../errors';
import { projectOf, type Project } from '../store/project';
import { settingKeys, settingsFrom, type Settings } from '../store/settings';
import type { Log, Services, Workspace } from './services';

/** Keeps a copy of the settings and the trust for each project, which the workflows and the command line read. */
export function createWorkspace(context: vscode.ExtensionContext, log: Log, inWorker: Services['inWorker']): Workspace {
  const changed = new vscode.EventEmitter<void>();
  const reported = new Set<string>();
  let mirroring = Promise.resolve();

  function mirror(): void {
    mirroring = mirroring
      .then(async () => {
        for (const project of projects()) await inWorker('mirrorSettings', project, currentSettings(report));
      })
      .catch((error: unknown) => log.warn(`Mirroring the settings: ${messageOf(error)}`))
      .then(() => changed.fire());
  }

  function report(problem: string): void {
    if (reported.has(problem)) return;
    reported.add(problem);
    void vscode.window.showWarningMessage(`${problem} The default is used until then.`);
  }

  mirror();
  context.subscriptions.push(
    changed,
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('distill') && mirror()),
    vscode.workspace.onDidChangeWorkspaceFolders(mirror),
    vscode.workspace.onDidGrantWorkspaceTrust(mirror),
  );
  return {
    projects: () => mirroring.then(projects),
    settings: () => mirroring.then(() => currentSettings(report)),
    onChanged: changed.event,
  };
}

export function windowFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .map(({ uri }) => uri.fsPath);
}

function projects(): Project[] {
  const all = windowFolders().map(projectOf);
  return [...new Map(all.map((project) => [project.root, project])).values()];
}

/** One mistyped value must not stop the warnings and the hooks, so it gives way to its default. */
export function currentSettings(report?: (problem: string) => void): Settings {
  const configuration = vscode.workspace.getConfiguration('distill');
  const values: Record<string, unknown> = { trusted: vscode.workspace.isTrusted };
  for (const key of settingKeys) {
    try {
      const value = configuration.get(key);
      settingsFrom({ [key]: value });
      // The editor wraps an object in a proxy, which cannot be cloned.
      values[key] = typeof value === 'object' && value ? { ...value } : value;
    } catch (error) {
      report?.(messageOf(error));
    }
  }
  return settingsFrom(values);
}
