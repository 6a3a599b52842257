import type { Stats } from 'node:fs';
import type { Emit, Format, Location } from '../agents/agent';
import type { SessionEvent } from '../ledger/events';
import { digestOf } from './digest';
import { estimateAfter } from './estimate';
import type { Cursor } from './lines';
import type { Position, Resume } from './progress';
import type { TranscriptFile } from './transcript-file';

const FINGERPRINT_LENGTH = 4096;

/** Reading this much again costs less than writing the cache. */
export const CHEAP_TO_READ = 256 * 1024;

export async function stampOf(format: Format, location: Location, stats: Stats): Promise<string> {
  const own = format.kind === 'whole' ? await format.stamp?.(location) : undefined;
  return `${stats.ino} ${own ?? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`}`;
}

/** A finished file that changed without growing was edited in place. */
export function wasAppendedTo(file: TranscriptFile, { resume }: Position): boolean {
  if (!resume || resume.inode !== file.stats.ino || file.stats.size <= resume.offset) return false;
  return fingerprintOf(file, resume.offset) === resume.fingerprint;
}

export function resumeAt(file: TranscriptFile, { offset, line, state }: Cursor): Resume {
  return { offset, line, state, inode: file.stats.ino, fingerprint: fingerprintOf(file, offset) };
}

/** Gives each happening its line, and adds a guess at the context use where the reader has no figure. */
export function emitterOf(
  { estimate }: Position,
  take: (event: SessionEvent, isGuess?: true) => void,
): (line: number) => Emit {
  return (line) =>
    function emit(happening, time) {
      take({ line, time, ...happening });
      const usage = estimateAfter(estimate, happening);
      if (usage) take({ line, time, ...usage }, true);
    };
}

function fingerprintOf(file: TranscriptFile, offset: number): string {
  const length = Math.min(FINGERPRINT_LENGTH, offset);
  return digestOf(file.bytesAt(0, length), file.bytesAt(offset - length, length));
}
