import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Services } from '../services';

const LOADING = 1000;
const REDRAWING = 500;
const TRIES = 3;
/** The tab reads "Welcome", or "Walkthrough: NAME" in any language. */
const NAMES_ANOTHER = /[:：](?!.*Session Distiller)/;

/**
 * The editor loads extensions' walkthroughs only once one is asked for, and may show its own meanwhile. A tab then
 * keeps that one's name, whatever is opened in it, until it is closed.
 */
export function activate({ context, commands }: Services): void {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`);
  commands.register('distill.takeTour', async () => {
    for (let tries = 1; tries <= TRIES; tries++) {
      await open();
      await pause(LOADING);
      // The label that extensions see is out of date until the tab is opened again.
      await open();
      await pause(REDRAWING);
      const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
      if (!tab || tab.input || !NAMES_ANOTHER.test(tab.label) || tries === TRIES) return;
      await vscode.window.tabGroups.close(tab);
    }
  });
}
