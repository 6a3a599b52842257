import { itemId } from '../../ledger/text';
import type { Emit, JsonObject } from '../agent';
import { numberOf, stringOf } from '../json';
import { remember, type Call, type Intent, type State } from './state';

/** A session has one wake-up at a time, so all of them share this id. */
const WAKE_UP = 'wake-up';
const SCHEDULE_LIMIT = 50;

export function cronOf(input: JsonObject): Intent {
  const once = input.recurring === false;
  const timing = `${once ? 'once at ' : ''}cron ${stringOf(input.cron) ?? ''}`;
  return { kind: 'schedule', prompt: stringOf(input.prompt) ?? '', timing, once };
}

export function wakeUpOf(input: JsonObject, row: JsonObject): Intent {
  const seconds = numberOf(input.delaySeconds);
  if (input.stop === true || seconds === undefined) return { kind: 'unschedule', target: WAKE_UP };
  const timing = `once, ${seconds} seconds after ${stringOf(row.timestamp) ?? 'it was set'}`;
  return { kind: 'schedule', prompt: stringOf(input.prompt) ?? '', timing, once: true };
}

export function readScheduled(
  state: State,
  call: Call & { kind: 'schedule' },
  details: JsonObject,
  text: string,
  emit: Emit,
): void {
  const job = stringOf(details.id) ?? /\b(?:job|task) ([\w-]+)/.exec(text)?.[1] ?? call.id;
  const id = call.name === 'ScheduleWakeup' ? WAKE_UP : job;
  if (state.schedules.some((schedule) => schedule.id === id)) emit({ kind: 'scheduler-ended', id });
  state.schedules = state.schedules.filter((schedule) => schedule.id !== id);
  remember(state.schedules, { id, once: call.once, digest: digestOf(call.prompt) }, SCHEDULE_LIMIT);
  emit({ kind: 'scheduler-started', id, prompt: call.prompt, timing: call.timing });
}

/** A wake-up fires under an id that its call never gave. */
export function readFiring(state: State, row: JsonObject, emit: Emit): void {
  const withId = (wanted: unknown): State['schedules'][number] | undefined =>
    state.schedules.find(({ id }) => id === wanted);
  const fired = withId(row.taskId) ?? (row.taskId === undefined ? undefined : withId(WAKE_UP));
  if (fired?.once) emit({ kind: 'scheduler-ended', id: fired.id });
}

/** A scheduled prompt comes back through the human's own queue, though the agent wrote it. */
export function isScheduled(state: State, text: string): boolean {
  const wanted = state.schedules.length > 0 && digestOf(text);
  return state.schedules.some(({ digest }) => digest === wanted);
}

function digestOf(prompt: string): string {
  return itemId('schedule', prompt);
}
