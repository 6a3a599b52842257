import type { Finding } from './finding';

const MOST_KNOWN = 64;
const LONGEST_KNOWN = 256;
const MULTIPLIER = 0x9e3779b1 | 0;

interface Table {
  newest: string | undefined;
  lengths: { length: number; power: number; hashes: number[] }[];
}

const tables = new WeakMap<readonly string[], Table>();
/** The hashes of the text's latest prefixes, as a ring. */
const prefixes = new Int32Array(LONGEST_KNOWN * 2);

/** Keeps the secret's length and 32 bits of a hash: enough to find it again, too little to hold it. */
export function remember(secret: string, known: string[]): void {
  if (secret.length > LONGEST_KNOWN) return;
  let hash = 0;
  for (let at = 0; at < secret.length; at++) hash = extend(hash, secret.charCodeAt(at));
  const fingerprint = `${secret.length}:${hash}`;
  if (known.includes(fingerprint)) return;
  if (known.push(fingerprint) > MOST_KNOWN) known.shift();
}

/** Adds each remembered secret that ends where a word does, in one pass of a rolling hash. */
export function findKnown(text: string, known: readonly string[], findings: Finding[]): void {
  if (known.length === 0) return;
  const { lengths } = tableOf(known);
  const ring = prefixes.length - 1;
  let hash = (prefixes[0] = 0);
  for (let end = 1; end <= text.length; end++) {
    const unit = text.charCodeAt(end - 1);
    hash = prefixes[end & ring] = extend(hash, unit);
    if (unit <= 32 || (isAlphanumeric(unit) && isAlphanumeric(text.charCodeAt(end)))) continue;
    for (const { length, power, hashes } of lengths) {
      if (length > end) continue;
      const part = (hash - Math.imul(prefixes[(end - length) & ring] ?? 0, power)) | 0;
      if (hashes.includes(part)) findings.push({ kind: 'repeated secret', start: end - length, end, certain: false });
    }
  }
}

function extend(hash: number, unit: number): number {
  return (Math.imul(hash, MULTIPLIER) + unit) | 0;
}

function isAlphanumeric(unit: number): boolean {
  return (unit >= 48 && unit <= 57) || ((unit | 32) >= 97 && (unit | 32) <= 122);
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
  tables.set(known, table);
  return table;
}

function powerOf(length: number): number {
  let power = 1;
  for (let step = 0; step < length; step++) power = Math.imul(power, MULTIPLIER);
  return power;
}
