import { createHash } from 'node:crypto';

/** A digest that is safe as a file's name, whatever a transcript gave as its id. */
export function digestOf(...parts: (string | Uint8Array)[]): string {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 24);
}
