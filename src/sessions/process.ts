import { readFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import { promisify } from 'node:util';
import { hasCode } from '../errors';

/** Of `/proc/PID/stat`, counted from the one after the name. */
const START_FIELD = 19;
/** Linux reports 100 ticks a second, whatever its timer's rate. */
const TICK = 10;
/** A start is known to the second, and some file systems round a time down by two. */
const SLACK = 5000;

/** Signal 0 only asks whether the process exists. */
export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** Whether the id now belongs to another process than the one that began at `start`. In doubt, it is the same. */
export async function isReused(pid: number, start: string, platform = process.platform): Promise<boolean> {
  if (!(platform === 'linux' ? /^\d+$/ : /:/).test(start)) return false;
  const now = await startOf(pid, platform);
  if (now === undefined) return !isAlive(pid);
  return platform === 'linux' ? now !== start : Date.parse(`${now} UTC`) > Date.parse(`${start} UTC`);
}

/**
 * The same question, for a process that is only known to have run at `time`. The answer is less sure, since a virtual
 * machine that was paused dates its processes too late.
 */
export async function beganAfter(pid: number, time: number, platform = process.platform): Promise<boolean> {
  const start = await startOf(pid, platform);
  if (start === undefined) return false;
  const began = platform === 'linux' ? Date.now() - uptime() * 1000 + Number(start) * TICK : Date.parse(`${start} UTC`);
  return began > time + SLACK;
}

/** Clock ticks since boot on Linux, and a date in UTC, as `ps` prints it, on macOS. Undefined where it cannot be told. */
export async function startOf(pid: number, platform = process.platform): Promise<string | undefined> {
  try {
    if (platform === 'linux') {
      const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
      // The program's name, in brackets, may hold spaces and brackets itself.
      return stat.slice(stat.lastIndexOf(')') + 2).split(' ')[START_FIELD];
    }
    if (platform !== 'darwin') return undefined;
    const { execFile } = await import('node:child_process');
    const options = { env: { LC_ALL: 'C', TZ: 'UTC' }, timeout: 2000 };
    return (await promisify(execFile)('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], options)).stdout.trim();
  } catch {
    return undefined;
  }
}
