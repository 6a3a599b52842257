import { posix } from 'node:path';
import { overlap } from '../ledger/words';
import { blobsOf } from './blobs';
import { git } from './run';
import { objectOf, type Change } from './status';
import { LARGEST_READ_MB, readWorkingFile } from './working-file';

const LARGEST_READ = LARGEST_READ_MB * 2 ** 20;
const COMPARED_CHARACTERS = 500_000;
const SAMPLED_PAIRS = 100;
const LEAST_SHARE = 1 / 3;

/**
 * By each deleted path, the one of `targets` that it seems to have moved to. Git's own detection sees only what is
 * staged, gives a target one source, and misses a file that has grown much.
 */
export async function movesInto(root: string, deletions: Change[], targets: Change[]): Promise<Map<string, string>> {
  const moves = new Map<string, string>();
  const deleted = deletions.filter((change) => /[^0]/.test(objectOf(change)));
  if (deleted.length === 0 || targets.length === 0) return moves;
  const samples = new Map<string, Set<string>>();
  for await (const { hash, text } of blobsOf(root, deleted.map(objectOf), LARGEST_READ)) {
    const pairs = wordPairsIn(text);
    samples.set(hash, new Set(pairs.filter((_, at) => at % Math.ceil(pairs.length / SAMPLED_PAIRS) === 0)));
  }
  const renamed = await stagedRenames(root);
  for (const { path, kind } of targets) {
    const { content, bytes } = await readWorkingFile(root, path);
    const pairs = new Set(content && wordPairsIn(content.toString()));
    for (const old of deleted) {
      const sample = samples.get(objectOf(old));
      const isNamesake = kind !== 'modified' && posix.basename(old.path) === posix.basename(path);
      const isAlike = sample ? overlap(sample, pairs) >= LEAST_SHARE : bytes > LARGEST_READ;
      if (isNamesake || isAlike || renamed.get(old.path) === path) moves.set(old.path, path);
    }
  }
  return moves;
}

/** Pairs outlast a new layout, as lines do not, and unrelated files share fewer of them than of single words. */
function wordPairsIn(text: string): string[] {
  const start = text.slice(0, COMPARED_CHARACTERS);
  const words = start.match(/[\p{L}\p{N}]+/gu) ?? [start];
  return words.length === 1 ? words : words.slice(1).map((word, at) => `${words[at]} ${word}`);
}

async function stagedRenames(root: string): Promise<Map<string, string>> {
  const listed = await git(root, [
    'diff-index',
    '--cached',
    '-M',
    '--diff-filter=R',
    '--name-status',
    '-z',
    'HEAD',
    '--',
  ]);
  return new Map([...listed.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, from = '', to = '']) => [from, to]));
}
