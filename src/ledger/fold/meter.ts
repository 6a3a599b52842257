import type { SessionEvent } from '../events';
import type { Journal } from '../journal';

/** The part of a journal that no text goes into. */
export type Meter = Pick<Journal, 'session' | 'context' | 'compactions'>;

/** High, because the hooks of some agents notice a compaction by the count. */
const MOST_COMPACTIONS = 1000;

/** Adds what an event says of the session's times, activity, context use and compactions. */
export function foldMeter(meter: Meter, event: SessionEvent): void {
  const { session, context } = meter;
  const { line, time } = event;
  session.lines = line;
  if (time !== undefined) {
    session.startedAt ??= time;
    session.updatedAt = Math.max(session.updatedAt ?? 0, time);
  }
  if (event.kind === 'activity') session.activity = event.state;
  else if (event.kind === 'usage') {
    meter.context = {
      used: event.used,
      window: event.window ?? context?.window,
      promptLimit: event.promptLimit ?? context?.promptLimit,
      estimated: !!event.estimated,
    };
  } else if (event.kind === 'compaction') {
    const { trigger, before = context?.used, after, summary = '' } = event;
    const earlier = meter.compactions.map((it, index, all) =>
      index < all.length - 1 ? { ...it, summary: undefined } : it,
    );
    meter.compactions = [...earlier, { line, time, trigger, before, after }].slice(-MOST_COMPACTIONS);
    // There is no true figure until the next reply.
    const used = after ?? Math.ceil(summary.length / 4);
    meter.context = { used, window: context?.window, promptLimit: context?.promptLimit, estimated: true };
  } else if (event.kind === 'summary' && context?.used === 0) context.used = Math.ceil(event.text.length / 4);
}
