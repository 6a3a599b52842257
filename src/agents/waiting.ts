import { learnAndRedact } from '../secrets/redact';

/** Tool calls that have no result yet. This is cached with a reader's state, so its text goes through `keep`. */
export interface Waiting<Call> {
  calls: { id: string; call: Call }[];
  secrets: string[];
}

/** A call that is interrupted never gets a result, so the oldest make way. */
const MOST_CALLS = 64;
const KEPT = 4000;

export function nothingWaiting<Call>(): Waiting<Call> {
  return { calls: [], secrets: [] };
}

export function wait<Call>(waiting: Waiting<Call>, id: string, call: Call): void {
  take(waiting, id);
  if (waiting.calls.push({ id, call }) > MOST_CALLS) waiting.calls.shift();
}

export function take<Call>(waiting: Waiting<Call>, id: unknown): Call | undefined {
  const index = waiting.calls.findIndex((entry) => entry.id === id);
  return index < 0 ? undefined : waiting.calls.splice(index, 1)[0]?.call;
}

/** The part of a text that may be held in a reader's state. */
export function keep(waiting: Waiting<unknown>, text: string, end: 'head' | 'tail' = 'head'): string {
  return learnAndRedact(text, KEPT, end, waiting.secrets);
}

export function shareSecrets({ waiting }: { waiting: Waiting<unknown> }, known: string[]): void {
  waiting.secrets = known;
}
