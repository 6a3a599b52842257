import { on } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { isMainThread, Worker } from 'node:worker_threads';
import program from './aside-thread?program';
import type { Batch, Order } from './aside-thread';
import type { Cursor, LineReading } from './lines';
import type { TranscriptFile } from './transcript-file';

type ReadingAside = Pick<Order, 'agent' | 'format' | 'stride'> & Pick<LineReading, 'at' | 'onProgress'>;

/**
 * `readLines`, with the lines parsed in a second thread while this one takes their events. The reader's state is large,
 * so the cursor moves, and `onProgress` is called, only every `stride` bytes.
 */
export async function readLinesAside(
  { descriptor }: TranscriptFile,
  cursor: Cursor,
  end: number,
  { agent, format, stride, at, onProgress }: ReadingAside,
): Promise<void> {
  const waiting = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const workerData: Order = { agent, format, descriptor, cursor, end, stride, waiting };
  const thread = new Worker(program, { eval: true, workerData });
  thread.once('online', spareTheCompiler);
  try {
    for await (const [batch] of on(thread, 'message') as AsyncIterable<[Batch]>) {
      Atomics.sub(waiting, 0, 1);
      Atomics.notify(waiting, 0);
      for (const [line, happening, time] of batch.reports) at(line)(happening, time);
      Object.assign(cursor, batch.cursor);
      if (batch.isLast) return;
      if (batch.cursor) await onProgress?.();
      await setImmediate();
    }
  } finally {
    await thread.terminate();
  }
}

/**
 * V8's optimising compiler takes the cores that both threads need, and inlining costs it more than the read gets back.
 * A thread that starts after a flag has changed cannot use Node's compiled code. An editor's process is not ours to set.
 */
function spareTheCompiler(): void {
  if (isMainThread && !process.versions.electron) setFlagsFromString('--no-turbo-inlining');
}
