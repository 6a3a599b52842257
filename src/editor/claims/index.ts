import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Services, WatchedSession } from '../services';
import type { Duty } from './work';

const HEAD_START = 1500;

/** True in one window for each occasion, whatever the number of windows and reloads. The focused one is favoured. */
export async function fallsToThisWindow(
  { inWorker, log }: Services,
  duty: Duty,
  { project, key }: WatchedSession,
  ...occasion: unknown[]
): Promise<boolean> {
  if (!vscode.window.state.focused) await pause(HEAD_START);
  const isOurs = await inWorker('claim', project, duty, [key, ...occasion]);
  if (!isOurs) log.info(`Claimed already, by this window earlier or by another: ${duty}, ${key}`);
  return isOurs;
}
