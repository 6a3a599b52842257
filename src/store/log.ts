import { appendFile, mkdir, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../errors';
import { oneLine } from '../ledger/text';
import { redactedPart } from '../secrets/redact';
import { distillHome } from './home';

const LARGEST = 1_000_000;

/** Adds a redacted line to the log. It never rejects: where the log cannot be written, the line goes to stderr. */
export async function log(message: string, error?: unknown): Promise<void> {
  const text = error === undefined ? message : `${message}: ${messageOf(error)}`;
  const line = `${new Date().toISOString()} ${oneLine(redactedPart(text, 2000, 'head'))}\n`;
  const path = logFile();
  try {
    await mkdir(distillHome(), { recursive: true, mode: 0o700 });
    await appendFile(path, line, { mode: 0o600 });
    if ((await stat(path)).size > LARGEST) await rename(path, `${path}.1`);
  } catch {
    process.stderr.write(line);
  }
}

export function logFile(): string {
  return join(distillHome(), 'distill.log');
}
