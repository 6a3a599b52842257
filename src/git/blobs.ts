import { git } from './run';

const BYTES_AT_ONCE = 32 * 2 ** 20;

/** The text of each of these blobs that exists and has at most `largest` bytes, read many to a call. */
export async function* blobsOf(
  root: string,
  hashes: string[],
  largest: number,
  signal?: AbortSignal,
): AsyncGenerator<{ hash: string; text: string }> {
  if (hashes.length === 0) return;
  const ask = (mode: string, wanted: string[]): Promise<string> =>
    git(root, ['cat-file', mode], { input: `${wanted.join('\n')}\n`, signal });
  const batches: string[][] = [];
  let bytes = Infinity;
  const listing = await ask('--batch-check', [...new Set(hashes)]);
  for (const [, hash = '', size] of listing.matchAll(/^(\w+) blob (\d+)$/gm)) {
    if (Number(size) > largest) continue;
    if (bytes >= BYTES_AT_ONCE) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(hash);
    bytes += Number(size);
  }
  for (const batch of batches) {
    // The output comes decoded, so a blob ends at the next one's header rather than after its size.
    const output = await ask('--batch', batch);
    let start = 0;
    for (const [index, hash] of batch.entries()) {
      const next = batch[index + 1];
      const end = next ? output.indexOf(`\n${next} blob `, start) : output.length - 1;
      yield { hash, text: output.slice(output.indexOf('\n', start) + 1, end) };
      start = end + 1;
    }
  }
}
