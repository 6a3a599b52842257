// The worker thread, in which transcripts are found, watched and parsed. It has no `vscode`.
import { parentPort } from 'node:worker_threads';
import type { Location, Scope } from '../../agents/agent';
import { DistillError, messageOf, type ErrorCode } from '../../errors';
import { recordTerminalCommand } from '../../sessions/terminal-log';
import { auditSession } from '../../workflows/audit';
import { diagnose } from '../../workflows/doctor';
import { chooseSession, editRules, openSession } from '../../workflows/open';
import { turnAt } from '../distill/turn';
import { Watcher, type News } from './watcher';

export type Calls = typeof calls;
export type Question = { id: number; name: keyof Calls; args: unknown[] };
export type Message =
  | News
  | { kind: 'answer'; id: number; value: unknown }
  | { kind: 'refusal'; id: number; code: ErrorCode; message: string };

const tell = (message: Message): void => parentPort?.postMessage(message);
const watcher = new Watcher(tell);

const calls = {
  watch: (scope: Scope) => watcher.watch(scope),
  scan: () => watcher.scan(),
  list: () => watcher.list(),
  open: (location: Location, keep: boolean) => watcher.open(location, keep),
  checkProcesses: () => watcher.checkProcesses(),
  auditSession,
  chooseSession,
  turnAt,
  diagnose,
  recordTerminalCommand,
  async editRules(location: Location, change: Parameters<typeof editRules>[1]): Promise<void> {
    await editRules(await openSession(location), change);
    await watcher.open(location, false);
  },
};

async function answer({ id, name, args }: Question): Promise<void> {
  try {
    tell({ kind: 'answer', id, value: await Reflect.apply(calls[name], undefined, args) });
  } catch (error) {
    tell({
      kind: 'refusal',
      id,
      code: error instanceof DistillError ? error.code : 'failed',
      message: messageOf(error),
    });
  }
}

parentPort?.on('message', (question: Question) => void answer(question));
