import { setTimeout as pause } from 'node:timers/promises';
import { until } from '../../harness/editor';
import { median } from '../measure';

/** In milliseconds, on all the extension host's threads. */
export function processorTime(editor) {
  return editor.evaluate(() => Object.values(process.cpuUsage()).reduce((sum, part) => sum + part) / 1000);
}

/** Waits until the extension host has used under a twentieth of a core for `quiet` milliseconds. */
export function atRest(editor, quiet = 500) {
  return until('the extension host to rest', async () => {
    const before = await processorTime(editor);
    await pause(quiet);
    return (await processorTime(editor)) - before < quiet / 20;
  });
}

/**
 * Runs `work`, waits for what it set off, and gives its result as `time`, with the longest gap in the extension
 * host's event loop: `block` by the clock, and `running` without the time that the thread waited for a core.
 */
export async function watchingBlocks(editor, work) {
  await editor.evaluate(() => {
    const now = () => [performance.now(), Object.values(process.threadCpuUsage()).reduce((a, b) => a + b) / 1000];
    let last = now();
    const probe = (globalThis.blockProbe = { block: 0, running: 0 });
    probe.timer = setInterval(() => {
      const [clock, thread] = now();
      probe.block = Math.max(probe.block, clock - last[0]);
      probe.running = Math.max(probe.running, thread - last[1]);
      last = [clock, thread];
    }, 4);
  });
  const time = await work();
  await atRest(editor);
  const blocks = await editor.evaluate(() => {
    const { timer, ...blocks } = globalThis.blockProbe;
    clearInterval(timer);
    return blocks;
  });
  return { time, ...blocks };
}

export function reportBlocks(during, runs) {
  const figures = (values) => `median ${median(values).toFixed(0)} ms, worst ${Math.max(...values).toFixed(0)} ms`;
  const [clock, running] = ['block', 'running'].map((kind) => figures(runs.map((run) => run[kind])));
  console.log(`  Longest block in ${during}: ${clock} (on a core: ${running})`);
}

export const times = (runs) => runs.map(({ time }) => time);
