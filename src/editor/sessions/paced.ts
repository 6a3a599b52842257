import { setTimeout as pause } from 'node:timers/promises';

/**
 * Gives a trigger for `work`, which must not reject. Triggers that come during a run, or during the rest after it,
 * make one more run. The rest grows with the run, so that a flood of them never takes more than a fifth of a core.
 */
export function paced(shortestRest: number, work: () => Promise<unknown>): () => void {
  let [isRunning, isWanted] = [false, false];
  async function run(): Promise<void> {
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      const start = performance.now();
      await work();
      await pause(Math.min(5000, Math.max(shortestRest, 4 * (performance.now() - start))));
    }
    isRunning = false;
  }
  return () => {
    isWanted = true;
    if (!isRunning) void run();
  };
}
