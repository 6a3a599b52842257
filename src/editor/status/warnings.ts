import * as vscode from 'vscode';
import { fallsToThisWindow } from '../claims';
import { plainText } from '../plain-text';
import type { Action, Services } from '../services';
import { lastCompactionOf } from '../sessions/transitions';
import { titleOf, type WatchedSession } from '../sessions/watched';
import { isSilenced, NEVER_AGAIN, silence } from '../silencing';
import { turnsLeftOf, useOf } from './wording';

/** One notification for each crossing, whatever the number of windows and reloads. */
export function warnOfCompactions(services: Services, actions: Action[]): void {
  const { context, log, sessions } = services;
  async function warn(session: WatchedSession): Promise<void> {
    if (isSilenced(context, 'context.notify')) return;
    const crossing = [lastCompactionOf(session.ledger), session.status.level];
    if (!(await fallsToThisWindow(services, 'warnings', session, ...crossing))) return;

    const offered = actions.filter(({ onWarning, when }) => onWarning && (when?.(session) ?? true));
    // The first button is the highlighted one.
    const place = ({ command, order }: Action): number => (command === 'distill.saveSession' ? -Infinity : order);
    const buttons = offered.sort((a, b) => place(a) - place(b)).flatMap(({ onWarning }) => onWarning ?? []);
    const choice = await vscode.window.showWarningMessage(warningOf(session), ...buttons, NEVER_AGAIN);
    if (choice === NEVER_AGAIN) await silence('context.notify');
    const action = offered.find(({ onWarning }) => onWarning === choice);
    const row = Object.assign(new vscode.TreeItem(titleOf(session)), { location: session.location });
    if (action) await vscode.commands.executeCommand(action.command, row);
  }

  context.subscriptions.push(sessions.onLevelCrossed((session) => log.background('Warning', () => warn(session))));
}

function warningOf(session: WatchedSession): string {
  const { agent, status } = session;
  const nearness = status.level === 'urgent' ? 'is about to compact' : 'is nearing a compaction';
  const words = `${agent.name} ${nearness}: “${plainText(titleOf(session), 50)}” is ${useOf(status)} of the way there.`;
  return [words, turnsLeftOf(status)].filter(Boolean).join(' ');
}
