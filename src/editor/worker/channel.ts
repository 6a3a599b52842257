import { DistillError, messageOf, type ErrorCode } from '../../errors';

type Handler = (...args: never[]) => unknown;
type Handlers = Record<string, Handler>;

/** Runs one of the other thread's handlers. */
export type Call<Theirs extends Handlers> = <Name extends keyof Theirs & string>(
  name: Name,
  ...args: Parameters<Theirs[Name]>
) => Promise<Awaited<ReturnType<Theirs[Name]>>>;

interface Port {
  postMessage(message: Message): void;
  on(event: 'message', listener: (message: Message) => void): unknown;
}

type Argument = { kind: 'data'; value: unknown } | { kind: 'function'; name: string } | { kind: 'signal' };

type Message =
  | { kind: 'question'; id: number; name: string; args: Argument[] }
  | { kind: 'abort'; id: number }
  | { kind: 'answer'; id: number; value: unknown }
  | { kind: 'refusal'; id: number; code?: ErrorCode; message: string; stack?: string };

/**
 * Calls between two threads, in both directions. Arguments and results are copied, so they must be plain data. An
 * argument may also be an `AbortSignal`, or a function that the other side can call until it has answered.
 */
export class Channel<Theirs extends Handlers> {
  private readonly handlers: Map<string, unknown>;
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private readonly answering = new Map<number, AbortController>();
  private count = 0;

  constructor(
    private readonly port: Port,
    ours: Handlers,
  ) {
    this.handlers = new Map(Object.entries(ours));
    port.on('message', (message) => this.receive(message));
  }

  readonly call = ((name, ...args) => this.ask(name, args)) as Call<Theirs>;

  get isWaiting(): boolean {
    return this.waiting.size > 0;
  }

  /** For when the other thread has gone. */
  fail(error: Error): void {
    for (const caller of this.waiting.values()) caller.reject(error);
    for (const work of this.answering.values()) work.abort();
  }

  private async ask(name: string, given: unknown[]): Promise<unknown> {
    const id = ++this.count;
    const signal = given.find((value) => value instanceof AbortSignal);
    const abort = (): void => this.port.postMessage({ kind: 'abort', id });
    const args = given.map((value, at): Argument => {
      if (value instanceof AbortSignal) return { kind: 'signal' };
      if (typeof value !== 'function') return { kind: 'data', value };
      this.handlers.set(`${id}:${at}`, value);
      return { kind: 'function', name: `${id}:${at}` };
    });
    try {
      return await new Promise((resolve, reject) => {
        this.waiting.set(id, { resolve, reject });
        this.port.postMessage({ kind: 'question', id, name, args });
        if (signal?.aborted) abort();
        signal?.addEventListener('abort', abort);
      });
    } finally {
      this.waiting.delete(id);
      signal?.removeEventListener('abort', abort);
      for (const argument of args) if (argument.kind === 'function') this.handlers.delete(argument.name);
    }
  }

  private receive(message: Message): void {
    switch (message.kind) {
      case 'question':
        return void this.answer(message);
      case 'abort':
        return this.answering.get(message.id)?.abort();
      case 'answer':
        return this.waiting.get(message.id)?.resolve(message.value);
      case 'refusal': {
        const { id, code, message: words, stack } = message;
        const error = code ? new DistillError(code, words) : Object.assign(new Error(words), { stack });
        return this.waiting.get(id)?.reject(error);
      }
    }
  }

  private async answer({ id, name, args }: Extract<Message, { kind: 'question' }>): Promise<void> {
    const work = new AbortController();
    this.answering.set(id, work);
    const values = args.map((argument) => {
      if (argument.kind === 'function') return (...given: unknown[]) => this.ask(argument.name, given);
      return argument.kind === 'signal' ? work.signal : argument.value;
    });
    try {
      const handler = this.handlers.get(name) as (...values: unknown[]) => unknown;
      this.port.postMessage({ kind: 'answer', id, value: await handler(...values) });
    } catch (error) {
      const code = error instanceof DistillError ? error.code : undefined;
      const stack = error instanceof Error ? error.stack : undefined;
      this.port.postMessage({ kind: 'refusal', id, code, message: messageOf(error), stack });
    } finally {
      this.answering.delete(id);
    }
  }
}
