import * as vscode from 'vscode';
import type { Services } from './services';

/** Calls `changed` when a matching file does, and when new settings or folders give new patterns. */
export function watchFiles(
  { context, workspace, log }: Services,
  what: string,
  changed: (file?: vscode.Uri) => void,
  patterns: () => Promise<[folder: string, glob: string][]>,
): void {
  let watchers: vscode.Disposable[] = [];
  const stop = (): unknown => vscode.Disposable.from(...watchers).dispose();

  async function watch(): Promise<void> {
    const wanted = await patterns().finally(changed);
    stop();
    watchers = wanted.flatMap(([folder, glob]) => {
      const pattern = new vscode.RelativePattern(vscode.Uri.file(folder), glob);
      const watcher = vscode.workspace.createFileSystemWatcher(pattern);
      return [watcher, watcher.onDidCreate(changed), watcher.onDidChange(changed), watcher.onDidDelete(changed)];
    });
  }

  // The first mirroring of the settings is a change too, and starts the watching.
  context.subscriptions.push(
    workspace.onChanged(() => log.background(`Watching ${what}`, watch)),
    new vscode.Disposable(stop),
  );
}
