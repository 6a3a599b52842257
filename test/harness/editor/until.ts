import { setTimeout as pause } from 'node:timers/promises';

export const WAIT_LIMIT = 90_000;
export const TEST_LIMIT = 300_000;

/** Repeats `probe` until it gives something truthy, and returns that. A probe that throws is tried again. */
export async function until(what, probe, limit = WAIT_LIMIT) {
  const deadline = Date.now() + limit;
  let cause;
  do {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await pause(100);
  } while (Date.now() < deadline);
  throw new Error(`Gave up waiting for ${what}.${cause ? ` Last: ${cause.message}` : ''}`);
}

/** Repeats assertions until they hold. */
export function eventually(check) {
  return until('the assertions to hold', async () => (await check(), true));
}
