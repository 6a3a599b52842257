import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The wall time of one run of Node, in milliseconds. */
export function timeOfNode(args, options = {}) {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { maxBuffer: 1 << 28, ...options });
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  return performance.now() - started;
}

/** The wall time of one run, with its processor time on all threads and its peak resident memory. */
export function costOfNode(args) {
  const [probe, report] = ['probe.cjs', 'usage.json'].map((name) => join(tmpdir(), name));
  const write = `require('fs').writeFileSync(${JSON.stringify(report)}, JSON.stringify(process.resourceUsage()))`;
  writeFileSync(probe, `process.on('exit', () => ${write});`);
  // On Linux a process starts with its parent's peak memory, so a small shell stands between.
  const started = performance.now();
  const { status, stderr } = spawnSync('sh', ['-c', '"$@"; exit $?', 'sh', process.execPath, '-r', probe, ...args]);
  const wall = performance.now() - started;
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(report, 'utf8'));
  return { wall, processor: (userCPUTime + systemCPUTime) / 1000, mebibytes: maxRSS / 1024 };
}

/** Runs the contestants in turn, so that each meets the same load, and returns each one's results. */
export async function inTurns(rounds, contestants) {
  const results = contestants.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, run] of contestants.entries()) results[index].push(await run());
  }
  return results;
}

export async function timeOf(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function median(values) {
  return values.toSorted((one, other) => one - other)[values.length >> 1];
}

export function report(measure, times, reference, referenceTimes) {
  const [ours, theirs] = [median(times), median(referenceTimes)];
  console.log(
    `${measure}: ${(ours / theirs).toFixed(2)} times ${reference} (${ours.toFixed(1)} against ${theirs.toFixed(1)} ms)`,
  );
}
