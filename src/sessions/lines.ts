import type { Emit, LineFormat, Skipped } from '../agents/agent';
import { recordsOn } from './records';
import type { TranscriptFile } from './transcript-file';

/** A longer line is skipped and counted as damaged. */
export const LINE_LIMIT = 64 * 1024 * 1024;
const CHUNK_LENGTH = 1024 * 1024;
const UNKNOWN_TYPE_LIMIT = 50;
const [LINE_FEED, CARRIAGE_RETURN, CLOSING_BRACE] = [0x0a, 0x0d, 0x7d];
const GLUE = Buffer.from('}{"');

type Bytes = Pick<TranscriptFile, 'bytesAt'>;

/** How far a log has been read. It is plain data, so a later run can go on from it. */
export interface Cursor {
  offset: number;
  /** The number of the line that `offset` lies in. */
  line: number;
  state: unknown;
  skipped: Skipped;
}

export interface LineReading {
  format: LineFormat<unknown>;
  at: (line: number) => Emit;
  /** Parses every line, with no fast path. */
  plain?: boolean;
  /** Called between chunks, when the cursor is at the start of a line. */
  onProgress?(): Promise<void>;
}

/** Reads from the cursor up to byte `end`, and leaves the cursor before a last line that is only half written. */
export async function readLines(file: Bytes, cursor: Cursor, end: number, reading: LineReading): Promise<void> {
  let buffer = Buffer.allocUnsafe(Math.max(0, Math.min(CHUNK_LENGTH, end - cursor.offset)));
  while (cursor.offset < end) {
    const chunk = file.bytesAt(cursor.offset, end - cursor.offset, buffer);
    const isLast = chunk.length < buffer.length || cursor.offset + chunk.length >= end;
    const consumed = readWholeLines(chunk, cursor, reading);
    if (isLast) return readUnendedLine(chunk.subarray(consumed), cursor, reading);
    if (consumed > 0) await reading.onProgress?.();
    else if (buffer.length < LINE_LIMIT) buffer = Buffer.allocUnsafe(Math.min(buffer.length * 4, LINE_LIMIT));
    else if (!skipLongLine(file, buffer, cursor, end)) return;
    await new Promise((resume) => setImmediate(resume));
  }
}

function readWholeLines(chunk: Buffer, cursor: Cursor, reading: LineReading): number {
  const { format, plain } = reading;
  let start = 0;
  let glue = chunk.indexOf(GLUE);
  for (let feed = chunk.indexOf(LINE_FEED); feed >= 0; feed = chunk.indexOf(LINE_FEED, start)) {
    const end = chunk[feed - 1] === CARRIAGE_RETURN ? feed - 1 : feed;
    const mayBeGlued = glue >= 0 && glue < end;
    if (mayBeGlued) glue = chunk.indexOf(GLUE, feed);
    if (end > start) {
      const emit = reading.at(cursor.line);
      const looksWhole = !plain && !mayBeGlued && chunk[end - 1] === CLOSING_BRACE;
      if (!looksWhole || !format.skim?.(cursor.state, chunk.subarray(start, end), cursor.line, emit)) {
        const { records, damaged } = recordsOn(chunk.toString('utf8', start, end));
        if (damaged) cursor.skipped.damaged++;
        for (const record of records) countUnknown(cursor, format.read(cursor.state, record, cursor.line, emit));
      }
    }
    cursor.line++;
    start = feed + 1;
  }
  cursor.offset += start;
  return start;
}

/** A last line counts as soon as it is whole, since some files never get their final line feed. */
function readUnendedLine(bytes: Buffer, cursor: Cursor, { format, at }: LineReading): void {
  const { records, damaged } = recordsOn(bytes.toString());
  if (damaged || records.length === 0) return;
  for (const record of records) countUnknown(cursor, format.read(cursor.state, record, cursor.line, at(cursor.line)));
  cursor.offset += bytes.length;
}

/** False while the line has no end yet. */
function skipLongLine(file: Bytes, buffer: Buffer, cursor: Cursor, end: number): boolean {
  for (let offset = cursor.offset + buffer.length; offset < end; offset += buffer.length) {
    const feed = file.bytesAt(offset, end - offset, buffer).indexOf(LINE_FEED);
    if (feed < 0) continue;
    cursor.offset = offset + feed + 1;
    cursor.line++;
    cursor.skipped.damaged++;
    return true;
  }
  return false;
}

/** A type is transcript text that gets shown and cached, so only a plain name is kept as it is. */
function countUnknown({ skipped: { unknown } }: Cursor, type: string | undefined): void {
  if (type === undefined) return;
  const hasRoom = Object.hasOwn(unknown, type) || Object.keys(unknown).length < UNKNOWN_TYPE_LIMIT;
  const name = hasRoom && /^[a-z][a-z_./:-]{0,59}$/i.test(type) && !(type in {}) ? type : 'other';
  unknown[name] = (unknown[name] ?? 0) + 1;
}
