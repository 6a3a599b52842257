import type { Agent, Format, JsonObject } from '../agents/agent';
import { DistillError } from '../errors';
import { LINE_LIMIT } from './lines';
import { recordsOn } from './records';
import { sources } from './sources';
import type { TranscriptFile } from './transcript-file';

const HEAD_LENGTH = 64 * 1024;
const RECORD_COUNT = 20;

export interface Recognised {
  agent: Agent;
  format: Format;
  first?: JsonObject;
}

/** Tells a transcript's format from its content alone. It reads further only while the first lines are long. */
export function recognise(file: TranscriptFile): Recognised {
  const { size } = file.stats;
  for (let length = HEAD_LENGTH; ; length *= 32) {
    const bytes = file.bytesAt(0, Math.min(length, size, LINE_LIMIT));
    // JSON has no bare carriage return inside a string, so this is a line break.
    if (bytes.includes('}\r{')) {
      throw new DistillError('bad-input', `${file.path} has CR alone for line breaks; save it with LF or CRLF.`);
    }
    const records = firstRecords(bytes, bytes.length >= size);
    const head = bytes.subarray(0, HEAD_LENGTH);
    for (const agent of sources) {
      const format = agent.formats.find((candidate) =>
        candidate.kind === 'lines' ? candidate.recognises(records) : candidate.recognises(head, records),
      );
      if (format) return { agent, format, first: records[0] };
    }
    const mayYetTell = records.length < RECORD_COUNT && head.includes('{"') && !head.includes(0);
    if (length >= Math.min(size, LINE_LIMIT) || !mayYetTell)
      throw new DistillError('bad-input', whyNot(file.path, head, size));
  }
}

function firstRecords(bytes: Buffer, isWholeFile: boolean): JsonObject[] {
  const records: JsonObject[] = [];
  for (let start = 0, lines = 0; start < bytes.length && records.length < RECORD_COUNT && lines < 1000; lines++) {
    const feed = bytes.indexOf(0x0a, start);
    if (feed < 0 && !isWholeFile) break;
    const end = feed < 0 ? bytes.length : feed;
    const line = bytes.toString('utf8', start, end);
    // An indented line belongs to a larger document.
    if (!line.startsWith('  ')) records.push(...recordsOn(line).records.slice(0, RECORD_COUNT));
    start = end + 1;
  }
  return records;
}

function whyNot(path: string, head: Buffer, size: number): string {
  if (size <= HEAD_LENGTH && head.toString().trim() === '') return `${path} is empty, so it is not a transcript yet.`;
  if (['fffe', 'feff'].includes(head.toString('hex', 0, 2))) return `${path} is saved as UTF-16; save it as UTF-8.`;
  return `${path} is not a transcript of any supported agent.`;
}
