import * as vscode from 'vscode';
import { inline } from '../../checkpoint/markdown';
import { messageOf } from '../../errors';
import { redactedPart } from '../../secrets/redact';
import type { Services } from '../services';
import { answer, HAND_OVER } from './answers';

export function activate(services: Services): void {
  // Some editors have no chat.
  if (typeof vscode.chat?.createChatParticipant !== 'function') return;
  const participant = vscode.chat.createChatParticipant(
    'session-distiller.distill',
    async (request, _history, stream) => {
      try {
        await answer(services, request, stream);
      } catch (error) {
        services.log.warn(`@distill /${request.command}: ${messageOf(error)}`);
        stream.markdown(inline(redactedPart(messageOf(error), 1000, 'head')));
      }
    },
  );
  participant.iconPath = new vscode.ThemeIcon('beaker');
  services.context.subscriptions.push(participant);
  services.commands.register(HAND_OVER, (text: string, cwd: string) => services.agents.handOver(text, { cwd }));
}
