import * as vscode from 'vscode';
import type { Settings } from '../../store/settings';
import type { Services } from '../services';
import { editorModels } from './editor-model';

interface Choice extends vscode.QuickPickItem {
  apply(): Promise<void>;
}

/** Sets the provider and the name together, so that the pair is never half set. */
export async function chooseModel(inWorker: Services['inWorker']): Promise<void> {
  const { model: offer } = await inWorker('offers');
  const unnamed = (answer: 'allowed' | 'declined') => async (): Promise<void> => {
    await setModel('', '');
    await inWorker('recordConsent', 'model', answer);
  };
  const choices: Choice[] = [
    {
      label: 'No model',
      detail: 'Code alone writes and checks everything. Nothing is sent anywhere.',
      apply: unnamed('declined'),
    },
    {
      label: "Each session's own agent",
      detail: offer.slice(offer.indexOf('?') + 2),
      apply: unnamed('allowed'),
    },
    { label: 'An OpenAI-compatible endpoint…', detail: 'Such as Ollama or llama.cpp.', apply: askForEndpoint },
    ...(await editorModels()).map(({ name, vendor, id }) => ({
      label: name,
      description: vendor,
      detail: "One of the editor's models.",
      apply: () => setModel('editor', `${vendor}/${id}`),
    })),
  ];
  const title = 'Which model should review resume blocks and propose skills?';
  await (await vscode.window.showQuickPick(choices, { title }))?.apply();
}

async function askForEndpoint(): Promise<void> {
  const configuration = vscode.workspace.getConfiguration('distill.model');
  const address = await vscode.window.showInputBox({
    prompt: "The endpoint's base address",
    value: configuration.get<string>('endpoint'),
    ignoreFocusOut: true,
    validateInput: (text) =>
      /^https?:\/\/\S+$/.test(text.trim()) ? undefined : 'It must start with http:// or https://.',
  });
  const name =
    address && (await vscode.window.showInputBox({ prompt: "The model's name there", ignoreFocusOut: true }));
  if (!address || !name?.trim()) return;
  await configuration.update('endpoint', address.trim(), vscode.ConfigurationTarget.Global);
  await setModel('openai-compatible', name.trim());
}

async function setModel(provider: Settings['model.provider'], name: string): Promise<void> {
  const configuration = vscode.workspace.getConfiguration('distill.model');
  await Promise.all(
    Object.entries({ provider, name }).map(async ([key, value]) =>
      configuration.update(key, value || undefined, vscode.ConfigurationTarget.Global),
    ),
  );
}
