import * as vscode from 'vscode';
import { currentSettings } from './workspace';

export const NEVER_AGAIN = "Don't Show Again";

/** The setting that turns a notification on. */
type Notice = 'context.notify' | 'audit.notify' | 'resume.notify';

/** Where releases up to 0.5.0 kept the choice, out of the user's reach. */
const FORMER_KEYS = new Map<Notice, string>([
  ['audit.notify', 'audit.noticeSilenced'],
  ['resume.notify', 'blocks.resumeOfferSilenced'],
]);

export function isSilenced({ globalState }: vscode.ExtensionContext, notice: Notice): boolean {
  const former = FORMER_KEYS.get(notice);
  return !currentSettings()[notice] || (former !== undefined && globalState.get(former, false));
}

export async function silence(notice: Notice): Promise<void> {
  await vscode.workspace.getConfiguration('distill').update(notice, false, vscode.ConfigurationTarget.Global);
}

/** A former choice is forgotten only once the setting holds it, since the settings file may refuse the write. */
export async function moveChoicesToSettings({ globalState }: vscode.ExtensionContext): Promise<void> {
  for (const [notice, former] of FORMER_KEYS) {
    if (!globalState.get(former)) continue;
    await silence(notice);
    await globalState.update(former, undefined);
  }
}
