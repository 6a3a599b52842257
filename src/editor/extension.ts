import { setImmediate } from 'node:timers/promises';
import type * as vscode from 'vscode';

let close: (() => Promise<void>) | undefined;

/** Compiling this bundle, evaluating it and starting the features each hold the extension host, so each gets a turn. */
export async function activate(context: vscode.ExtensionContext): Promise<void> {
  await setImmediate();
  const { startFeatures } = await import('./features');
  await setImmediate();
  close = startFeatures(context);
}

export async function deactivate(): Promise<void> {
  await close?.();
}
