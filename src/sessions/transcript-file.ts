import { closeSync, openSync, readSync, statSync, type Stats } from 'node:fs';
import { DistillError, hasCode } from '../errors';

/** An open transcript. Its reads are synchronous, because a trip to the thread pool takes longer than most of them. */
export class TranscriptFile {
  readonly stats: Stats;
  readonly descriptor: number;

  constructor(readonly path: string) {
    try {
      // Opening a pipe would wait for its writer.
      this.stats = statSync(path);
      const what = this.stats.isDirectory() ? 'a folder' : 'a pipe or a device';
      if (!this.stats.isFile()) throw new DistillError('bad-input', `${path} is ${what}, not a transcript file.`);
      this.descriptor = openSync(path, 'r');
    } catch (cause) {
      if (hasCode(cause, 'ENOENT', 'ENOTDIR'))
        throw new DistillError('not-found', `${path} does not exist.`, { cause });
      if (!hasCode(cause, 'EACCES', 'EPERM')) throw cause;
      throw new DistillError('failed', `Cannot read ${path}: permission is denied.`, { cause });
    }
  }

  bytesAt(offset: number, length: number, buffer?: Buffer): Buffer {
    return bytesAt(this.descriptor, offset, length, buffer);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** At most `length` bytes, read into `buffer`. */
export function bytesAt(
  descriptor: number,
  offset: number,
  length: number,
  buffer: Buffer = Buffer.allocUnsafe(length),
): Buffer {
  return buffer.subarray(0, readSync(descriptor, buffer, 0, Math.min(length, buffer.length), offset));
}
