import { shellWord } from '../connection/launcher';
import type { RepositoryState } from '../git/state';
import type { Item, Process, Question, Scheduler } from '../ledger/ledger';
import { beganAfter, isAlive } from '../sessions/process';
import type { Settings } from '../store/settings';
import type { OpenSession } from './open';
import { saveAssets } from './save/assets';

/** What a session leaves behind outside its transcript. */
export interface Inventory {
  /** Every repository that the session touched, as it stands after the sync. The session's own comes first. */
  repositories: RepositoryState[];
  /** Repositories whose state is unknown, each with the reason as a sentence. */
  unread: { root: string; reason: string }[];
  assets: Asset[];
  /** Without those whose process id is gone. `alive` is absent where no process id is known to be theirs. */
  processes: (Process & { alive?: true; pickUp?: string })[];
  schedulers: Scheduler[];
  questions: Question[];
  logins: Item[];
}

/** A scratch file or folder, with where its private copy is or, as a phrase, why there is none. */
export type Asset = { path: string; bytes: number } & ({ copy: string } | { copy?: undefined; skipped: string });

/** All but the repositories, which are read after the sync. Scratch files are copied now, before anything can fail. */
export async function takeInventory(
  session: OpenSession,
  settings: Settings,
): Promise<Omit<Inventory, 'repositories' | 'unread'>> {
  const { scratch, processes, schedulers, questions, logins } = session.ledger;
  const running = await Promise.all(processes.filter(({ pid }) => pid === undefined || isAlive(pid)).map(withOwnId));
  // Nobody has seen how a process that is gone ended, so its output is worth keeping.
  const outputs = processes.flatMap((one) => (!running.includes(one) && one.outputFile) || []);
  return {
    assets: await saveAssets(session, [...scratch.map(({ text }) => text), ...outputs], settings['save.assetLimitMb']),
    processes: running.map((one) => ({ ...one, alive: one.pid === undefined ? undefined : true, pickUp: pickUp(one) })),
    schedulers,
    questions,
    logins,
  };
}

/** An id that seems to be another program's by now must not be handed on, for an agent may kill it. */
async function withOwnId(one: Process): Promise<Process> {
  const { pid, source } = one;
  return pid && source.time && (await beganAfter(pid, source.time)) ? { ...one, pid: undefined } : one;
}

function pickUp({ outputFile, pid }: Process): string | undefined {
  if (outputFile) return `tail -n 50 ${shellWord(outputFile)}`;
  return pid === undefined ? undefined : `ps -p ${pid}`;
}
