import { parentPort, workerData } from 'node:worker_threads';
import { agentById } from '../agents/list';
import type { Happening } from '../ledger/events';
import { readLines, type Cursor } from './lines';
import type { Position } from './progress';
import { bytesAt } from './transcript-file';

/** The thread stops at this many batches that have not been taken, which bounds their memory. */
const MOST_WAITING = 16;

export interface Order extends Pick<Position, 'agent' | 'format'> {
  /** Of the open file, which stays the same if another takes its name. */
  descriptor: number;
  cursor: Cursor;
  end: number;
  stride: number;
  /** Counts the batches that are sent and not yet taken. */
  waiting: Int32Array;
}

export interface Batch {
  reports: [line: number, happening: Happening, time?: number][];
  cursor?: Cursor;
  isLast?: true;
}

void fill(workerData as Order);

async function fill({ agent, format: index, descriptor, cursor, end, stride, waiting }: Order): Promise<void> {
  const format = agentById(agent)?.formats[index];
  if (format?.kind !== 'lines') throw new Error(`The agent "${agent}" has no such log.`);
  const reports: Batch['reports'] = [];
  let sentUpTo = cursor.offset;
  const send = (rest?: Omit<Batch, 'reports'>): void => {
    Atomics.add(waiting, 0, 1);
    parentPort?.postMessage({ reports: reports.splice(0), ...rest });
    Atomics.wait(waiting, 0, MOST_WAITING);
  };
  await readLines({ bytesAt: (...range) => bytesAt(descriptor, ...range) }, cursor, end, {
    format,
    at: (line) => (happening, time) => void reports.push([line, happening, time]),
    async onProgress() {
      if (cursor.offset - sentUpTo < stride) return send();
      sentUpTo = cursor.offset;
      send({ cursor });
    },
  });
  send({ cursor, isLast: true });
}
