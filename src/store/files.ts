import { readFile } from 'node:fs/promises';
import { hasCode } from '../errors';

/** A file's text without its BOM, or undefined when there is no such file. */
export async function readText(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}
