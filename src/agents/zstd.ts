import { isTooCostly } from './zstd-cost';

const MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
/** Small, so that little is inflated past the limit: 128 KB of one repeated byte take four bytes. */
const PIECE = 1024;

export function isCompressed(bytes: Buffer): boolean {
  return bytes.subarray(0, MAGIC.length).equals(MAGIC);
}

/** All that can be read of a series of frames. The last may be half written, which is no damage. */
export function inflate(
  frames: Buffer,
  limit: number,
): { bytes: Buffer; end: 'whole' | 'damaged' | 'limit' | 'costly' } {
  if (isTooCostly(frames)) return { bytes: Buffer.alloc(0), end: 'costly' };
  // Its tables take milliseconds to build, and few commands meet a compressed file.
  const { Decompress } = require('fzstd') as typeof import('fzstd');
  const parts: Buffer[] = [];
  let length = 0;
  const stream = new Decompress((part) => {
    length += part.length;
    if (length <= limit) parts.push(Buffer.from(part));
  });
  try {
    for (let start = 0; start < frames.length && length <= limit; start += PIECE) {
      stream.push(frames.subarray(start, start + PIECE));
    }
  } catch {
    // The caller counts the damage, and what came before it is still good.
    return { bytes: Buffer.concat(parts), end: 'damaged' };
  }
  return { bytes: Buffer.concat(parts), end: length > limit ? 'limit' : 'whole' };
}
