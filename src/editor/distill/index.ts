import * as vscode from 'vscode';
import { copyText } from '../clipboard';
import type { Services } from '../services';
import { askForMode, askForTask } from './questions';
import { CheckpointDocuments } from './checkpoint-documents';
import type { Citation } from './work';

interface Options {
  task?: string;
  mode?: string;
  budget?: number;
}

export function activate(services: Services): void {
  const { commands, sessions, workspace, agents, documents, inWorker, addAction } = services;
  const checkpoints = new CheckpointDocuments(services.context);

  commands.register('distill.forSubagent', async (argument?: unknown) => {
    const options: Options | undefined =
      typeof argument === 'string' ? { task: argument } : commands.isCall(argument) ? argument : undefined;
    const [chosen, settings] = await Promise.all([sessions.resolve(argument), workspace.settings()]);
    if (options)
      return inWorker('checkpointText', chosen.address, {
        task: options.task,
        mode: options.mode,
        budget: options.budget,
      });

    const task = await askForTask(chosen, await inWorker('outlineOf', chosen.address));
    const mode = await askForMode(settings['checkpoint.mode']);
    // The agent may have gone on while the questions were open.
    const session = await sessions.resolve(chosen);
    const text = await inWorker('checkpointText', session.address, { task, mode });
    await copyText(text, 'the checkpoint');
    await checkpoints.open(session, text);
    return text;
  });
  commands.register('distill.copyCheckpoint', (uri?: vscode.Uri) =>
    copyText(checkpoints.at(uri).text, 'the checkpoint'),
  );
  commands.register('distill.sendCheckpoint', (uri?: vscode.Uri) => {
    const { text, cwd } = checkpoints.at(uri);
    return agents.handOver(text, { cwd });
  });
  commands.register('distill.showSource', async (citation: Citation) => {
    const { name, text } = await inWorker('sourceText', citation);
    const row = text.slice(0, Math.max(0, text.search(/^▶/m))).split('\n').length - 1;
    await vscode.window.showTextDocument(documents.uri(`${name}.txt`, text), {
      viewColumn: vscode.ViewColumn.Beside,
      selection: new vscode.Range(row, 0, row, 0),
      preview: true,
    });
  });

  addAction({
    label: '$(filter) Distill for Subagent',
    detail: 'Copy a checkpoint for a fresh agent',
    command: 'distill.forSubagent',
    order: 0,
    onWarning: 'Distill',
    when: Boolean,
  });
}
