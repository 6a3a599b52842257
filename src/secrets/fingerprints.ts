import type { Finding } from './finding';
import { alphabetOf, endOfRun, nextRun } from './runs';

/** Past this, the first half stay and the rest take turns, so a listing of many keys cannot push out a password. */
const MOST_KNOWN = 512;
const LONGEST_KNOWN = 256;
const IN_WORD = alphabetOf(/\S/);
const ALPHANUMERIC = alphabetOf(/[A-Za-z\d]/);
const MULTIPLIER = 0x9e3779b1 | 0;

interface Table {
  newest: string | undefined;
  lengths: { length: number; power: number; hashes: number[] }[];
}

const tables = new WeakMap<readonly string[], Table>();
/** The hashes of the text's latest prefixes, as a ring. */
const prefixes = new Int32Array(LONGEST_KNOWN * 2);
const RING = prefixes.length - 1;

/** Keeps the secret's length and 32 bits of a hash: enough to find it again, too little to hold it. */
export function remember(secret: string, known: string[]): void {
  if (secret.length > LONGEST_KNOWN || /\s/.test(secret)) return;
  let hash = 0;
  for (let at = 0; at < secret.length; at++) hash = extend(hash, secret.charCodeAt(at));
  const fingerprint = `${secret.length}:${hash}`;
  if (known.includes(fingerprint)) return;
  if (known.push(fingerprint) > MOST_KNOWN) known.splice(MOST_KNOWN / 2, 1);
}

/** Adds each remembered secret that ends where letters and digits do, with a rolling hash over the longer words. */
export function findKnown(text: string, known: readonly string[], findings: Finding[]): void {
  if (known.length === 0) return;
  const { lengths } = tableOf(known);
  const shortest = lengths[0]?.length || 1;
  for (let start, end = 0; (start = nextRun(text, end, IN_WORD, shortest)) >= 0;) {
    end = endOfRun(text, start, IN_WORD);
    let hash = (prefixes[0] = 0);
    for (let read = 1; read <= end - start; read++) {
      const at = start + read;
      hash = prefixes[read & RING] = extend(hash, text.charCodeAt(at - 1));
      if (read < shortest || (at < end && ALPHANUMERIC[text.charCodeAt(at)] && ALPHANUMERIC[text.charCodeAt(at - 1)]))
        continue;
      for (const { length, power, hashes } of lengths) {
        if (length > read) break;
        const part = (hash - Math.imul(prefixes[(read - length) & RING] ?? 0, power)) | 0;
        if (hashes.includes(part))
          findings.push({ kind: 'repeated secret', start: at - length, end: at, certain: false });
      }
    }
  }
}

function extend(hash: number, unit: number): number {
  return (Math.imul(hash, MULTIPLIER) + unit) | 0;
}

function tableOf(known: readonly string[]): Table {
  const cached = tables.get(known);
  if (cached && cached.newest === known.at(-1)) return cached;
  const table: Table = { newest: known.at(-1), lengths: [] };
  for (const fingerprint of known) {
    const [length = 0, hash = 0] = fingerprint.split(':').map(Number);
    const row = table.lengths.find((other) => other.length === length);
    if (row) row.hashes.push(hash);
    else table.lengths.push({ length, power: powerOf(length), hashes: [hash] });
  }
  table.lengths.sort((a, b) => a.length - b.length);
  tables.set(known, table);
  return table;
}

function powerOf(length: number): number {
  let power = 1;
  for (let step = 0; step < length; step++) power = Math.imul(power, MULTIPLIER);
  return power;
}
