export interface Heading {
  /** With its caret. */
  anchor: string;
  workstream: string;
  /** From the heading's own words, to the minute, in local time. */
  savedAt: number;
}

const ANCHOR = /\s(\^compact-resume-(\d{4})-(\d\d?)-(\d\d?)(?:-([\p{L}\p{M}\p{N}_.-]{1,120}))?)(?:\s|$)/iu;

export function headingOf(workstream: string, time: number): string {
  return `## Session State — ${minuteOf(time)} ${anchorOf(workstream, time)}`;
}

export function anchorOf(workstream: string, time: number): string {
  return `^compact-resume-${dayOf(time)}-${workstream}`;
}

/** Reads a block's heading, or a bare anchor. An anchor that names no workstream belongs to `main`. */
export function parseHeading(text: string): Heading | undefined {
  const [, anchor, year, month, day, workstream = 'main'] = ANCHOR.exec(` ${text}`) ?? [];
  if (!anchor) return undefined;
  const [, clock = 0, minute = 0, half] = /[ T](\d\d?):(\d\d)(?::\d\d)?\s?(?:([ap])\.?m\b)?/i.exec(text) ?? [];
  const hour = half ? (Number(clock) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(clock);
  const savedAt = new Date(Number(year), Number(month) - 1, Number(day), hour, Number(minute)).getTime();
  return { anchor, workstream: workstream.toLowerCase(), savedAt };
}

/** A block's text, or a bare anchor, under another workstream's name. The date stays. */
export function renamed(text: string, anchor: string, workstream: string): string {
  return text.replace(anchor, anchor.replace(/(\d{4}-\d\d?-\d\d?).*/, `$1-${workstream}`));
}

export function dayOf(time: number): string {
  return minuteOf(time).slice(0, 10);
}

/** `YYYY-MM-DD HH:MM` in local time. */
export function minuteOf(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}
