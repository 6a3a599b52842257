import * as vscode from 'vscode';
import type { Reflection } from '../../workflows/reflect';
import { plainText } from '../plain-text';
import { titleOf, type WatchedSession } from '../sessions/watched';

/** Says what came of Reflect on Session where no open proposal shows it, and offers the next thing to try. */
export async function tellOf(session: WatchedSession, reflection: Reflection, account: string): Promise<void> {
  const { outcome, proposals, dropped, warnings } = reflection;
  const { location, ledger } = session;
  const label = plainText(titleOf(session), 50);
  const offer = async (message: string, button: string, command: string): Promise<void> => {
    if (!(await vscode.window.showInformationMessage(plainText(message, 800), button))) return;
    await vscode.commands.executeCommand(command, { label, location, again: true });
  };
  if (warnings.length > 0)
    return void vscode.window.showWarningMessage(plainText([account, ...warnings].join(' '), 800));
  if (proposals.some(({ applied }) => !applied)) return;
  if (outcome === 'skip') {
    const message = [`No skill to propose from “${label}”.`, ...dropped].join(' ');
    return offer(message, 'Make Skill from Session', 'distill.makeSkill');
  }
  if (outcome === 'not-due' && !ledger.session.parent && ledger.session.turns > 0) {
    return offer(`“${label}” has no new message since the last reflection.`, 'Reflect on All of It', 'distill.reflect');
  }
  void vscode.window.showInformationMessage(plainText(account, 800));
}
