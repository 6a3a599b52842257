import { readFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { hasCode } from '../errors';
import type { JsonObject } from './agent';
import { objectOf } from './json';

/** As much as can be read of an agent's own settings file, which may have comments or be missing. */
export function settingsAt(path: string): JsonObject {
  try {
    return objectOf(parse(readFileSync(path, 'utf8').trimStart()));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES')) return {};
    throw error;
  }
}
