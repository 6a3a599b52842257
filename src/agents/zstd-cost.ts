const FRAME = 0xfd2fb528;
const SKIPPABLE = 0x184d2a5;
const LARGEST_WINDOW = 128 * 2 ** 20;
const MOST_MOVED = 32 * 2 ** 30;
/** A block takes time however small its window is. */
const LEAST_MOVED = 32 * 2 ** 10;

/**
 * Whether inflating would take more than seconds, told from the headers alone (RFC 8878). The decoder moves the whole
 * window after each block, however short that is.
 */
export function isTooCostly(frames: Buffer): boolean {
  const numberAt = (at: number, size: number): number =>
    frames.subarray(at, at + size).reduceRight((sum, byte) => sum * 256 + byte, 0);
  let moved = 0;
  for (let at = 0; at < frames.length;) {
    if (numberAt(at, 4) >>> 4 === SKIPPABLE) {
      at += 8 + numberAt(at + 4, 4);
      continue;
    }
    // The decoder stops at damage too.
    if (numberAt(at, 4) !== FRAME) return false;
    const [flags, descriptor] = [numberAt(at + 4, 1), numberAt(at + 5, 1)];
    const isSingleSegment = (flags & 0x20) > 0;
    const sizeAt = at + (isSingleSegment ? 5 : 6) + ((1 << (flags & 3)) >> 1);
    const sizeLength = flags >> 6 ? 1 << (flags >> 6) : Number(isSingleSegment);
    const window = isSingleSegment
      ? numberAt(sizeAt, sizeLength)
      : 2 ** (7 + (descriptor >> 3)) * (8 + (descriptor & 7));
    if (window > LARGEST_WINDOW) return true;
    at = sizeAt + sizeLength;
    for (let isLast = false; !isLast && at < frames.length;) {
      moved += Math.max(window, LEAST_MOVED);
      if (moved > MOST_MOVED) return true;
      const header = numberAt(at, 3);
      const isOneRepeatedByte = (header & 6) === 2;
      isLast = (header & 1) > 0;
      at += 3 + (isOneRepeatedByte ? 1 : header >> 3);
    }
    if (flags & 4) at += 4;
  }
  return false;
}
