import * as vscode from 'vscode';
import type { Completion, Prompt } from '../../models/backends/backend';
import type { Log } from '../services';
import { completeWithEditorModel } from './editor-model';

export const KEY_NAME = 'distill.model.key';

/** The parts of a model's `Front` that only the extension host can play. */
export type ModelCalls = {
  askConsent: (question: string) => Promise<boolean>;
  log: (line: string) => void;
  endpointKey: () => PromiseLike<string | undefined>;
  complete: (name: string, prompt: Prompt, signal: AbortSignal) => Promise<Completion>;
};

export function modelCalls({ secrets }: vscode.ExtensionContext, log: Log): ModelCalls {
  return {
    askConsent: async (question) =>
      (await vscode.window.showInformationMessage(question, 'Allow', "Don't Ask Again")) === 'Allow',
    log: (line) => log.info(line),
    endpointKey: () => secrets.get(KEY_NAME),
    complete: completeWithEditorModel,
  };
}
