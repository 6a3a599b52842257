import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { hasCode } from '../errors';

/** Of `/proc/PID/stat`, counted from the one after the name. */
const START_FIELD = 19;

/** Signal 0 only asks whether the process exists. */
export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/**
 * Whether the id now belongs to another process than the one that began at `start`: clock ticks since boot on Linux,
 * and a date in UTC, as `ps` prints it, on macOS. What cannot be told counts as the same process.
 */
export async function isReused(pid: number, start: string, platform = process.platform): Promise<boolean> {
  try {
    if (platform === 'linux' && /^\d+$/.test(start)) {
      const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
      // The program's name, in brackets, may hold spaces and brackets itself.
      return stat.slice(stat.lastIndexOf(')') + 2).split(' ')[START_FIELD] !== start;
    }
    if (platform !== 'darwin' || !start.includes(':')) return false;
    const { execFile } = await import('node:child_process');
    const options = { env: { LC_ALL: 'C', TZ: 'UTC' }, timeout: 2000 };
    const { stdout } = await promisify(execFile)('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], options);
    return Date.parse(`${stdout.trim()} UTC`) > Date.parse(`${start} UTC`);
  } catch {
    return !isAlive(pid);
  }
}
