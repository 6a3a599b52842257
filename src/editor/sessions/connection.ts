import { Worker } from 'node:worker_threads';
import type { Scope } from '../../agents/agent';
import { DistillError, messageOf } from '../../errors';
import type { News } from './watcher';
import type { Calls, Message, Question } from './worker';

/** The extension host's end of the worker. A worker that died is replaced at the next call. */
export class Connection {
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private worker?: Worker;
  private scope?: Scope;
  private count = 0;

  constructor(
    private readonly script: string,
    private readonly onNews: (news: News) => void,
  ) {}

  async watch(scope: Scope): Promise<void> {
    const watching = this.call('watch', scope);
    this.scope = scope;
    await watching;
  }

  call<Name extends keyof Calls>(
    name: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    const worker = (this.worker ??= this.start());
    const id = ++this.count;
    return new Promise((resolve, reject) => {
      this.waiting.set(id, { resolve, reject });
      worker.postMessage({ id, name, args } satisfies Question);
    });
  }

  dispose(): void {
    void this.worker?.terminate();
  }

  private start(): Worker {
    const worker = new Worker(this.script);
    worker.on('message', (message: Message) => this.receive(message));
    worker.on('error', (error) => {
      const message = `The reader of transcripts stopped: ${messageOf(error)}`;
      this.worker = undefined;
      for (const caller of this.waiting.values()) caller.reject(new DistillError('failed', message));
      this.waiting.clear();
      this.onNews({ kind: 'warning', message });
    });
    if (this.scope) worker.postMessage({ id: 0, name: 'watch', args: [this.scope] } satisfies Question);
    return worker;
  }

  private receive(message: Message): void {
    if (message.kind !== 'answer' && message.kind !== 'refusal') return this.onNews(message);
    const caller = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.kind === 'answer') caller?.resolve(message.value);
    else caller?.reject(new DistillError(message.code, message.message));
  }
}
