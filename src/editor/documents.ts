import * as vscode from 'vscode';
import type { Documents } from './services';

const SCHEME = 'distill';
const KEPT = 200;

export function createDocuments(context: vscode.ExtensionContext): Documents {
  const texts = new Map<string, string>();
  let count = 0;
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => texts.get(query) ?? 'This text is no longer kept. Open it again.',
    }),
  );

  function uri(name: string, text: string): vscode.Uri {
    // The time keeps a tab restored from an earlier window from showing another document's text.
    const query = `${Date.now()}-${count++}`;
    texts.set(query, text);
    for (const old of [...texts.keys()].slice(0, -KEPT)) texts.delete(old);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name.replace(/^\/+/, '')}`, query });
  }

  return {
    uri,
    async show(name, text) {
      await vscode.window.showTextDocument(uri(name, text));
    },
    async diff(title, name, before, after) {
      const modified = uri(name, after);
      await vscode.commands.executeCommand('vscode.diff', uri(name, before), modified, title);
      const isThisDiff = ({ input }: vscode.Tab): boolean =>
        input instanceof vscode.TabInputTextDiff && input.modified.toString() === modified.toString();
      const { tabGroups } = vscode.window;
      return () => tabGroups.close(tabGroups.all.flatMap(({ tabs }) => tabs.filter(isThisDiff)));
    },
  };
}
