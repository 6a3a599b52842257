import type { Particulars, SessionEvent } from './events';
import { foldMeter, type Meter } from './fold/meter';
import type { Journal } from './journal';
import type { Ledger } from './ledger';
import { clip } from './text';

/** The growth of one turn is the mean of this many. */
const TURNS_MEASURED = 10;

/** What a status needs. It is small, and follows most events without reading their text. */
export interface Gauge extends Meter {
  /** The context in use before each of the last turns. */
  usedBefore: (number | null)[];
}

export type Glance = Pick<Ledger, 'session' | 'context' | 'compactions'>;

export function gaugeOf(journal: Journal): Gauge {
  const { session, context, compactions, turns } = journal;
  return {
    session: { ...session, title: session.title ?? titleOf(journal) },
    context: context && { ...context },
    compactions: compactions.map((it) => ({ ...it, summary: undefined })),
    usedBefore: turns.slice(-TURNS_MEASURED).map(({ usedBefore }) => usedBefore ?? null),
  };
}

/** The first request of the session's own, which a sentence that resumes a block is not. */
function titleOf({ turns, seeds }: Journal): string | undefined {
  const resumes = (line: number): boolean => seeds.some((seed) => seed.line === line && seed.marks.length > 0);
  const first = turns.find(({ line, short }) => !short && !resumes(line));
  return first && clip(first.text, 60);
}

/** Adds an event as `fold` would. False for one that only the whole journal can take, after which the gauge is spent. */
export function advanceGauge(gauge: Gauge, event: SessionEvent): boolean {
  const { session } = gauge;
  foldMeter(gauge, event);
  if (event.kind === 'session') {
    const { kind: _kind, line: _line, time: _time, cwd, ...others } = event;
    const isKnown = ([key, value]: [string, string?]): boolean => !value || value === session[key as keyof Particulars];
    return (!cwd || !!session.cwd) && Object.entries(others).every(isKnown);
  }
  if (event.kind !== 'human') return event.kind !== 'retraction';
  session.turns++;
  session.promptedAt = event.time;
  gauge.usedBefore = [...gauge.usedBefore, gauge.context?.used ?? null].slice(-TURNS_MEASURED);
  return session.title !== undefined;
}

export function glanceAt({ session, context, compactions, usedBefore }: Gauge): Glance {
  const marks = [...usedBefore, context?.used].filter((it) => typeof it === 'number');
  const growth = marks.map((used, index) => used - (marks[index - 1] ?? used)).filter((step) => step > 0);
  const perTurn = growth.length > 0 ? Math.round(growth.reduce((sum, step) => sum + step) / growth.length) : undefined;
  return { session, context: context && { ...context, perTurn }, compactions };
}

/** What the status needs, at no cost. */
export function glance(journal: Journal): Glance {
  return glanceAt(gaugeOf(journal));
}
