import { once } from 'node:events';
import * as vscode from 'vscode';
import { wholePrompt } from '../../agents/headless';
import { DistillError } from '../../errors';
import { type Completion, type Prompt, readReply } from '../../models/backends/backend';

/** `name` is a model's id, family or title, with or without `vendor/` before it. */
export async function completeWithEditorModel(name: string, prompt: Prompt, signal: AbortSignal): Promise<Completion> {
  signal.throwIfAborted();
  const cancellation = new vscode.CancellationTokenSource();
  // A provider is free to ignore the token, and the deadline must hold all the same.
  const aborted = once(signal, 'abort').then(() => {
    cancellation.cancel();
    throw new DistillError('cancelled', 'it was cancelled');
  });
  try {
    return { text: await Promise.race([ask(name, prompt, cancellation.token), aborted]) };
  } finally {
    cancellation.dispose();
  }
}

/** None in an editor that lacks the API. */
export async function editorModels(): Promise<vscode.LanguageModelChat[]> {
  return (await vscode.lm?.selectChatModels?.()) ?? [];
}

async function ask(name: string, prompt: Prompt, token: vscode.CancellationToken): Promise<string> {
  const model = (await editorModels()).find(({ vendor, id, family, name: title }) =>
    [id, family, title]
      .flatMap((label) => [label, `${vendor}/${label}`])
      .some((label) => label.toLowerCase() === name.toLowerCase()),
  );
  if (!model) throw new DistillError('not-found', 'the editor has no model of that name');
  const justification = 'Session Distiller reviews resume blocks and proposes skills with it.';
  const response = await model.sendRequest(
    [vscode.LanguageModelChatMessage.User(wholePrompt(prompt))],
    { justification },
    token,
  );
  return readReply(response.text);
}
