import * as vscode from 'vscode';
import type { Services } from '../services';
import { chooseModel } from './choose-model';
import { KEY_NAME } from './host-calls';

export function activate({ context, commands, inWorker }: Services): void {
  commands.register('distill.chooseModel', () => chooseModel(inWorker));

  commands.register('distill.setModelKey', async (call?: unknown) => {
    const prompt = "The endpoint's API key, kept in the editor's secret storage. Leave it empty to delete the key.";
    const key = commands.isCall(call)
      ? call.key
      : await vscode.window.showInputBox({ prompt, password: true, ignoreFocusOut: true });
    if (typeof key === 'string')
      await (key.trim() ? context.secrets.store(KEY_NAME, key.trim()) : context.secrets.delete(KEY_NAME));
  });

  commands.register('distill.memoryPointers', async () => {
    const { pointers } = await inWorker('offers');
    const answer = await vscode.window.showInformationMessage(pointers, { modal: true }, 'Turn On', 'Turn Off');
    if (answer) await inWorker('recordConsent', 'pointers', answer === 'Turn On' ? 'allowed' : 'declined');
  });
}
