import * as vscode from 'vscode';
import { DistillError, messageOf } from '../errors';
import { redactedPart } from '../secrets/redact';
import { plainText } from './plain-text';
import type { Commands, Log } from './services';

/**
 * The editor forgets a view's rows while it redraws them, and a row's button then passes `undefined`, where the palette
 * passes nothing. A command gets this in its place, and must ask rather than act on what happens to be active.
 */
export const LOST_ROW = Object.freeze({ label: '' });

/** The one error boundary of the editor's commands. */
export function createCommands(context: vscode.ExtensionContext, log: Log): Commands {
  return {
    isCall,
    register(id, run) {
      const guarded = async (...args: Parameters<typeof run>): Promise<unknown> => {
        if (args.length > 0 && args[0] === undefined) args[0] = LOST_ROW;
        try {
          return await run(...args);
        } catch (error) {
          if (isCancellation(error)) return undefined;
          log.warn(`${id}: ${error instanceof DistillError ? error.message : stackOf(error)}`);
          const message = plainText(redactedPart(messageOf(error), 1000, 'head'), 1000);
          if (isCall(args[0]) || typeof args[0] === 'string') throw new Error(message);
          void vscode.window.showErrorMessage(message);
          return undefined;
        }
      };
      context.subscriptions.push(vscode.commands.registerCommand(id, guarded));
    },
  };
}

/** A button in a view's title passes the view's own context, marked with `$treeViewId`, or its focused row. */
function isCall(argument: unknown): argument is Record<string, unknown> {
  if (typeof argument !== 'object' || argument === null) return false;
  return Object.getPrototypeOf(argument) === Object.prototype && !('label' in argument || '$treeViewId' in argument);
}

function isCancellation(error: unknown): boolean {
  return error instanceof vscode.CancellationError || (error instanceof DistillError && error.code === 'cancelled');
}

function stackOf(error: unknown): string {
  return (error instanceof Error && error.stack) || messageOf(error);
}

/** The user's answer. Closing the question instead ends the command in silence. */
export function answered<Answer>(answer: Answer | undefined): Answer {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}
