import type { JsonObject } from '../agents/agent';
import { parseObject } from '../agents/json';

/** A line longer than this is measured before it is parsed, since parsing can take many times its size in memory. */
const MEASURED_LENGTH = 1024 * 1024;
const NESTING_LIMIT = 500;
const VALUE_LIMIT = 1_000_000;
/** How many places in a damaged line are tried as the start of a whole record. */
const RESCUE_ATTEMPTS = 8;

export interface Records {
  records: JsonObject[];
  damaged: boolean;
}

/** The records on one line: usually one, but a missed line feed glues two, and a crash leaves a part before a whole. */
export function recordsOn(line: string): Records {
  const single = line.length < MEASURED_LENGTH ? parseObject(line) : undefined;
  if (single) return { records: [single], damaged: false };

  const records: JsonObject[] = [];
  let rest = line.trim();
  while (rest) {
    const end = endOfObject(rest);
    const record = end < 0 ? undefined : parseObject(rest.slice(0, end));
    if (!record) return { records: [...records, ...rescue(rest)], damaged: true };
    records.push(record);
    rest = rest.slice(end).trimStart();
  }
  return { records, damaged: false };
}

/** A whole record that follows a cut one. It must begin as a row does, or a cut row's last member would pass for one. */
function rescue(text: string): JsonObject[] {
  const starts = text.matchAll(/(?<![:,[])\{"\w+":/g);
  for (let attempt = 0; attempt < RESCUE_ATTEMPTS; attempt++) {
    const start = starts.next();
    if (start.done) break;
    const rest = text.slice(start.value.index);
    const record = start.value.index > 0 && endOfObject(rest) === rest.length ? parseObject(rest) : undefined;
    if (record) return [record];
  }
  return [];
}

/** The index after the object with which the text begins; -1 where it does not end, or is past a limit. */
function endOfObject(text: string): number {
  if (!text.startsWith('{')) return -1;
  let [depth, values] = [0, 0];
  for (let at = 0; at >= 0 && at < text.length && depth <= NESTING_LIMIT && values <= VALUE_LIMIT; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at + 1);
    else if (character === ',') values++;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return -1;
}

function endOfString(text: string, from: number): number {
  for (let at = text.indexOf('"', from); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === '\\') before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}
