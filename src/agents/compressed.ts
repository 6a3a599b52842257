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
      const lines = inflate(head, HEAD_LIMIT).bytes.toString().split('\n', 5);
      return format.recognises(lines.flatMap((line) => recordsOn(line).records));
    },
    async read({ path }, at) {
      const { bytes, end } = inflate(await readWhole(path), WHOLE_LIMIT);
      if (end === 'limit') throw tooLarge(path);
      const { rows, skipped } = recordsOf(bytes, path);
      const state = format.start();
      for (const { line, record } of rows) countUnknown(skipped, format.read(state, record, line, at(line)));
      if (end === 'damaged') skipped.damaged += 1;
      return skipped;
    },
  };
}
