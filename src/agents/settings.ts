import { readFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { hasCode } from '../errors';
import type { JsonObject } from './agent';
import { objectOf } from './json';

/** As much as can be read of a settings file of another program's, which may have comments or be missing. */
export function settingsAt(path: string): JsonObject {
  try {
    return objectOf(parse(readFileSync(path, 'utf8').trimStart()));
  } catch (error) {
    // The parser runs out of stack on a file that is nested thousands deep.
    if (error instanceof RangeError || hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES')) return {};
    throw error;
  }
}
