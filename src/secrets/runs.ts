/** A table of the ASCII characters that a pattern matches. Its last entry stands for all other characters. */
export function alphabetOf(pattern: RegExp): Uint8Array {
  const table = new Uint8Array(129);
  for (let unit = 0; unit < table.length; unit++) if (pattern.test(String.fromCharCode(unit))) table[unit] = 1;
  return table;
}

/**
 * Where the next run of at least `length` characters of the alphabet starts, or -1. It looks from the far end of each
 * possible run, so most characters of ordinary text are never read.
 */
export function nextRun(text: string, from: number, alphabet: Uint8Array, length: number): number {
  let start = from;
  let checked = from;
  while (start + length <= text.length) {
    let at = start + length - 1;
    while (at >= checked && alphabet[Math.min(text.charCodeAt(at), 128)]) at--;
    if (at < checked) return start;
    checked = start + length;
    start = at + 1;
  }
  return -1;
}

export function endOfRun(text: string, from: number, alphabet: Uint8Array): number {
  let end = from;
  while (end < text.length && alphabet[Math.min(text.charCodeAt(end), 128)]) end++;
  return end;
}
