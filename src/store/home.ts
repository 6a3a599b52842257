import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder that holds everything private. */
export function distillHome(): string {
  return resolve(process.env.DISTILL_HOME || join(homedir(), '.distill'));
}
