import * as vscode from 'vscode';
import { diagnosisText } from '../../workflows/doctor/check';
import type { Services } from '../services';
import { windowFolders } from '../workspace';

export function activate({ commands, documents, inWorker, workspace, addAction }: Services): void {
  commands.register('distill.doctor', async (argument?: unknown) => {
    // The worker reads the mirrored settings, which this waits for.
    await workspace.settings();
    const progress = { location: vscode.ProgressLocation.Window, title: 'Checking the set-up' };
    const diagnosis = await vscode.window.withProgress(progress, () => inWorker('diagnose', windowFolders()[0]));
    if (!commands.isCall(argument)) await documents.show('Session Distiller Doctor.txt', diagnosisText(diagnosis));
    return diagnosis;
  });
  addAction({
    label: '$(pulse) Doctor',
    detail: 'Check the agents, hooks, store and model',
    command: 'distill.doctor',
    order: 95,
  });
}
