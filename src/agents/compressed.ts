import { DistillError } from '../errors';
import { recordsOn } from '../sessions/records';
import type { LineFormat, WholeFormat } from './agent';
import { countUnknown, readWhole, recordsOf, tooLarge, WHOLE_LIMIT } from './whole';
import { inflate, isCompressed } from './zstd';

const HEAD_LIMIT = 1024 * 1024;

/** The same log, kept as zstd frames. List it before the plain format: a small frame can hold its lines as they are. */
export function compressed(format: LineFormat<unknown>): WholeFormat {
  return {
    kind: 'whole',
    recognises(head) {
      if (!isCompressed(head)) return false;
      const { bytes, end } = inflate(head, HEAD_LIMIT);
      // Whichever agent wrote it, reading it says why it is refused.
      if (end === 'costly') return true;
      const lines = bytes.toString().split('\n', 5);
      return format.recognises(lines.flatMap((line) => recordsOn(line).records));
    },
    async read({ path }, at) {
      const { bytes, end } = inflate(await readWhole(path), WHOLE_LIMIT);
      if (end === 'limit') throw tooLarge(path);
      if (end === 'costly') {
        const limit = 'a window of 128 MB, and 32 GB for the window times the number of blocks';
        throw new DistillError('too-large', `${path} is past the limit for zstd (${limit}); decompress it first.`);
      }
      const { rows, skipped } = recordsOf(bytes, path);
      const state = format.start(path);
      for (const { line, record } of rows) countUnknown(skipped, format.read(state, record, line, at(line)));
      if (end === 'damaged') skipped.damaged += 1;
      return skipped;
    },
  };
}
