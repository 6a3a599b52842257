import type { Location } from '../agents/agent';
import type { SessionEvent } from '../ledger/events';
import { advanceGauge } from '../ledger/gauge';
import { linesOf } from './cache-file';
import { readLines } from './lines';
import { CHEAP_TO_READ, emitterOf, stampOf, wasAppendedTo } from './position';
import type { Outline } from './progress';
import { unseal } from './seal';
import { sourceById } from './sources';
import { TranscriptFile } from './transcript-file';

export function loadOutline(location: Location): Outline | undefined {
  const [, outline] = linesOf(location);
  return outline && (unseal(outline) as Outline | undefined);
}

/**
 * Brings the outline's gauge and counts to the end of the transcript, once: it cannot be saved or advanced again.
 * False when that takes the whole journal or a long read, or when `accepts` turns down a new event.
 */
export async function catchUpOutline(
  location: Location,
  outline: Outline,
  accepts: (event: SessionEvent) => boolean = () => true,
): Promise<boolean> {
  const { resume, gauge, skipped } = outline;
  const format = sourceById(outline.agent)?.formats[outline.format];
  if (!format) return false;
  const file = new TranscriptFile(location.path);
  try {
    if ((await stampOf(format, location, file.stats)) === outline.stamp) return true;
    const isNear = resume && file.stats.size - resume.offset < CHEAP_TO_READ;
    if (format.kind !== 'lines' || !isNear || !wasAppendedTo(file, outline)) return false;
    let isFollowing = true;
    const at = emitterOf(outline, (event) => (isFollowing &&= accepts(event) && advanceGauge(gauge, event)));
    await readLines(file, { ...resume, skipped }, file.stats.size, { format, at });
    return isFollowing;
  } finally {
    file.close();
  }
}
