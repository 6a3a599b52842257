import type * as vscode from 'vscode';
import { messageOf } from '../errors';
import { oneLine } from '../ledger/text';
import { redactedPart } from '../secrets/redact';
import type { Log } from './services';

export function createLog(channel: vscode.LogOutputChannel): Log {
  const warn = (message: string): void => channel.warn(safeLine(message));
  return {
    info: (message) => channel.info(safeLine(message)),
    warn,
    background(what, work) {
      new Promise((resolve) => resolve(work())).catch((error: unknown) => warn(`${what}: ${messageOf(error)}`));
    },
  };
}

function safeLine(message: string): string {
  return oneLine(redactedPart(message, 2000, 'head'));
}
