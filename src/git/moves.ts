import { posix } from 'node:path';
import { blobsOf } from './blobs';
import { git } from './run';
import { objectOf, type Change } from './status';
import { LARGEST_READ_MB, readWorkingFile } from './working-file';

const LARGEST_READ = LARGEST_READ_MB * 2 ** 20;
const COMPARED_CHARACTERS = 500_000;
const SAMPLED_PAIRS = 100;
const LEAST_SHARE = 1 / 3;

/** How many word pairs stand for a deleted file, and how many of them the target in hand has. */
interface Sample {
  size: number;
  shared: number;
}

/**
 * By each deleted path, the one of `targets` that it seems to have moved to. Git's own detection sees only what is
 * staged, gives a target one source, and misses a file that has grown much.
 */
export async function movesInto(root: string, deletions: Change[], targets: Change[]): Promise<Map<string, string>> {
  const moves = new Map<string, string>();
  const deleted = deletions.filter((change) => /[^0]/.test(objectOf(change)));
  if (deleted.length === 0 || targets.length === 0) return moves;
  const samples = new Map<string, Sample>();
  // Looked up by pair, because to compare each sample with each target takes a minute for a moved folder.
  const samplesWith = new Map<string, Sample[]>();
  for await (const { hash, text } of blobsOf(root, deleted.map(objectOf), LARGEST_READ)) {
    const all = wordPairsIn(text);
    const pairs = new Set(all.filter((_, at) => at % Math.ceil(all.length / SAMPLED_PAIRS) === 0));
    const sample = { size: pairs.size, shared: 0 };
    samples.set(hash, sample);
    for (const pair of pairs) if (!samplesWith.get(pair)?.push(sample)) samplesWith.set(pair, [sample]);
  }
  const renamed = await stagedRenames(root);
  const sources = deleted.map((old) => ({
    from: old.path,
    name: posix.basename(old.path),
    sample: samples.get(objectOf(old)),
    renamedTo: renamed.get(old.path),
  }));
  for (const { path, kind } of targets) {
    const { content, bytes } = await readWorkingFile(root, path);
    for (const sample of samples.values()) sample.shared = 0;
    for (const pair of new Set(content && wordPairsIn(content.toString())))
      for (const sample of samplesWith.get(pair) ?? []) sample.shared++;
    const newName = kind === 'modified' ? undefined : posix.basename(path);
    for (const { from, name, sample, renamedTo } of sources) {
      const isAlike = sample ? sample.shared / sample.size >= LEAST_SHARE : bytes > LARGEST_READ;
      if (name === newName || isAlike || renamedTo === path) moves.set(from, path);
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
