import { stat } from 'node:fs/promises';
import { DistillError } from '../errors';
import { recordsOn } from '../sessions/records';
import { readBytes } from '../store/files';
import type { JsonObject, Skipped } from './agent';
import { parseObject } from './json';

export interface Row {
  line: number;
  record: JsonObject;
}

export const WHOLE_LIMIT = 256 * 1024 * 1024;
/** Parsing takes up to a hundred bytes of memory for each value, however short it is. */
const MOST_VALUES = 10_000_000;
const MOST_LINES = 500_000;
const [LINE_FEED, QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('\n"\\,[{');

export async function readDocument(path: string): Promise<JsonObject> {
  const bytes = await readWhole(path);
  assertFewValues(bytes, path);
  const document = parseObject(new TextDecoder().decode(bytes));
  if (document) return document;
  throw new DistillError('bad-input', `${path} is not complete JSON; it may be cut short or still being written.`);
}

export async function readWhole(path: string): Promise<Buffer> {
  if ((await stat(path)).size > WHOLE_LIMIT) throw tooLarge(path);
  return (await readBytes(path)) ?? Buffer.alloc(0);
}

export function tooLarge(path: string, limit = '256 MB'): DistillError {
  return new DistillError('too-large', `${path} holds over ${limit}, the limit for a transcript that is read whole.`);
}

/** The objects in JSON Lines. A last line without its newline may be half written, so it is never counted damaged. */
export function recordsOf(bytes: Buffer, path: string): { rows: Row[]; skipped: Skipped } {
  assertFewValues(bytes, path);
  const lines = bytes.toString().split('\n', MOST_LINES + 1);
  if (lines.length > MOST_LINES) throw tooLarge(path, '500,000 lines');
  const skipped = nothingSkipped();
  const rows = lines.flatMap((text, index) => {
    if (!text.trim()) return [];
    const { records, damaged } = recordsOn(text);
    if (damaged && index < lines.length - 1) skipped.damaged += 1;
    return records.map((record) => ({ line: index + 1, record }));
  });
  return { rows, skipped };
}

function assertFewValues(bytes: Buffer, path: string): void {
  if (bytes.length <= MOST_VALUES) return;
  for (let at = 0, values = 0, isInString = false; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) isInString = !isInString;
    else if (byte === LINE_FEED) isInString = false;
    else if (isInString) at += Number(byte === BACKSLASH);
    else if ((byte === COMMA || byte === BRACKET || byte === BRACE) && ++values > MOST_VALUES) {
      throw tooLarge(path, '10 million values');
    }
  }
}

export function nothingSkipped(): Skipped {
  return { damaged: 0, unknown: {} };
}

export function countUnknown({ unknown }: Skipped, type: string | undefined): void {
  if (type !== undefined) unknown[type] = (Object.hasOwn(unknown, type) ? (unknown[type] ?? 0) : 0) + 1;
}

/** Whether a file starts as a JSON object and names these keys early. A key quoted in a string does not count. */
export function opensWithKeys(head: Buffer, ...keys: string[]): boolean {
  const text = head.toString().trimStart();
  return text.startsWith('{') && keys.every((key) => new RegExp(`[{,\\s]"${key}"\\s*:`).test(text));
}
