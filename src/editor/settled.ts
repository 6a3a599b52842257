import * as vscode from 'vscode';

const SETTLING = 250;

/** Gives a trigger for `work`, which runs once the triggers have stopped for a moment. */
export function whenSettled(context: vscode.ExtensionContext, work: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  context.subscriptions.push(new vscode.Disposable(() => clearTimeout(timer)));
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, SETTLING);
  };
}
