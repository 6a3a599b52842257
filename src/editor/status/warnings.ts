import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import { readText, withLock, writePrivate } from '../../store/files';
import { plainText } from '../plain-text';
import type { Action, Services } from '../services';
import { lastCompactionOf } from '../sessions/transitions';
import { titleOf, type WatchedSession } from '../sessions/watched';
import { currentSettings } from '../workspace';
import { turnsLeftOf, useOf } from './wording';

const NEVER_AGAIN = "Don't Show Again";
const REMEMBERED = 200;
const HEAD_START = 1500;

/** One notification for each crossing, whatever the number of windows and reloads. */
export function warnOfCompactions({ context, log, sessions }: Services, actions: Action[]): void {
  async function warn(session: WatchedSession): Promise<void> {
    if (!currentSettings()['context.notify']) return;
    // Of two windows on one project, the one that the user is looking at should win the claim.
    if (!vscode.window.state.focused) await pause(HEAD_START);
    if (!(await claim(session))) return;

    const offered = actions.filter(({ onWarning, when }) => onWarning && (when?.(session) ?? true));
    const buttons = offered.sort((a, b) => a.order - b.order).flatMap(({ onWarning }) => onWarning ?? []);
    const choice = await vscode.window.showWarningMessage(warningOf(session), ...buttons, NEVER_AGAIN);
    if (choice === NEVER_AGAIN)
      await vscode.workspace.getConfiguration('distill').update('context.notify', false, true);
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

/** False when this crossing has been announced already. A store that cannot be written must not cost the warning. */
function claim({ key, project, ledger, status }: WatchedSession): Promise<boolean> {
  const path = join(project.folder, 'warnings.txt');
  const crossing = JSON.stringify([key, lastCompactionOf(ledger), status.level]);
  return withLock(path, async () => {
    const earlier = (await readText(path))?.split('\n') ?? [];
    if (earlier.includes(crossing)) return false;
    await writePrivate(path, [...earlier.slice(-REMEMBERED), crossing].join('\n'));
    return true;
  }).catch(() => true);
}
