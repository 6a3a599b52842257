import * as vscode from 'vscode';
import { recordConsent } from '../../models/consent';
import { useFront } from '../../models/front';
import { POINTERS_OFFER } from '../../workflows/point';
import type { Services } from '../services';
import { chooseModel } from './choose-model';
import { editorModel } from './editor-model';

const KEY_NAME = 'distill.model.key';

export function activate({ context, commands, log }: Services): void {
  useFront({
    ask: async (question) =>
      (await vscode.window.showInformationMessage(question, 'Allow', "Don't ask again")) === 'Allow',
    log: (line) => log.info(line),
    endpointKey: () => context.secrets.get(KEY_NAME),
    editorModel,
  });

  commands.register('distill.chooseModel', chooseModel);

  commands.register('distill.setModelKey', async (call?: unknown) => {
    const prompt = "The endpoint's API key, kept in the editor's secret storage. Leave it empty to delete the key.";
    const key = commands.isCall(call)
      ? call.key
      : await vscode.window.showInputBox({ prompt, password: true, ignoreFocusOut: true });
    if (typeof key === 'string')
      await (key.trim() ? context.secrets.store(KEY_NAME, key.trim()) : context.secrets.delete(KEY_NAME));
  });

  commands.register('distill.memoryPointers', async () => {
    const answer = await vscode.window.showInformationMessage(POINTERS_OFFER, { modal: true }, 'Turn On', 'Turn Off');
    if (answer) await recordConsent('pointers', answer === 'Turn On' ? 'allowed' : 'declined');
  });
}
