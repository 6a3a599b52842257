import { setImmediate, setTimeout as pause } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Scope } from '../../agents/agent';
import { DistillError, messageOf } from '../../errors';
import type { ModelCalls } from '../models/host-calls';
import type { News } from '../sessions/watcher';
import { Channel, type Call } from './channel';
import type { WorkerCalls } from './main';

const GRACE = 2000;

/** What the worker can ask of the extension host. */
export type HostCalls = ModelCalls & { tell: (news: News) => void };

/** The extension host's end of the worker. A worker that died is replaced at the next call. */
export class Connection {
  private running?: { worker: Worker; channel: Channel<WorkerCalls> };
  private scope?: Scope;
  private hasDied = false;
  private isStopped = false;
  /** Starting a thread takes long enough that it should not add to the turn in which the features start. */
  private readonly nextTurn = setImmediate();

  constructor(
    private readonly script: string,
    private readonly hostCalls: HostCalls,
  ) {}

  readonly call = (async (name, ...args) => {
    await this.nextTurn;
    if (this.isStopped) throw new DistillError('cancelled', 'The window is closing.');
    return (this.running ??= this.start()).channel.call(name, ...args);
  }) as Call<WorkerCalls>;

  async watch(scope: Scope): Promise<void> {
    this.scope = scope;
    await this.call('watch', scope);
  }

  /** Work that was just cancelled gets a moment to end its child processes and give up its locks. */
  async stop(): Promise<void> {
    this.isStopped = true;
    const deadline = Date.now() + GRACE;
    while (this.running?.channel.isWaiting && Date.now() < deadline) await pause(20);
    await this.running?.worker.terminate();
  }

  private start(): NonNullable<Connection['running']> {
    const warn = (error: unknown): void => this.hostCalls.tell({ kind: 'warning', message: messageOf(error) });
    const worker = new Worker(this.script);
    const channel = new Channel<WorkerCalls>(worker, this.hostCalls);
    worker.on('error', (cause) => {
      const error = new DistillError('failed', `The worker thread stopped: ${messageOf(cause)}`);
      [this.running, this.hasDied] = [undefined, true];
      channel.fail(error);
      warn(error);
    });
    if (this.hasDied && this.scope) channel.call('watch', this.scope).catch(warn);
    return { worker, channel };
  }
}
