import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Services } from '../services';

const LOADING = 1000;

export function activate({ context, commands }: Services): void {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`);
  commands.register('distill.takeTour', async () => {
    await open();
    // The editor loads extensions' walkthroughs only once one is asked for, and shows its own meanwhile.
    await pause(LOADING);
    if (!vscode.window.tabGroups.activeTabGroup.activeTab?.label.includes('Session Distiller')) await open();
  });
}
