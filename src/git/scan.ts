import { createHash } from 'node:crypto';
import { findInFile } from '../secrets/in-files';
import { blobsOf } from './blobs';
import { git, tryGit } from './run';
import { commitsIn } from './state';
import type { Change } from './status';

/** `mark` is a one-way hash of the value, by which a secret that the user let through is known again. */
export interface Secret {
  kind: string;
  mark: string;
}

export interface CommittedSecret extends Secret {
  commit: string;
  /** Absent for a secret in the commit's message. */
  path?: string;
}

export const MOST_SCANNED_COMMITS = 2000;
const COMMITS_AT_ONCE = 50;
const LARGEST_BINARY = 8 * 2 ** 20;
/** Characters that take turns with NUL bytes, as Latin text does in UTF-16 of either byte order. */
const WIDE_TEXT = /(?:[\t\n\r -~\ufffd]\0){8}(?:[\t\n\r -~\ufffd]\0)*[!-~]?/g;

/** A file of which git shows no lines. `parents` are the blobs that it replaces. */
interface BinaryChange {
  commit: string;
  path: string;
  blob: string;
  parents: string[];
}

/** The secrets that committing this content would add. One that HEAD already has there is no news. */
export async function secretsInChange(
  root: string,
  change: Change,
  content: Buffer,
  known: readonly string[],
): Promise<Secret[]> {
  const secrets = secretsIn(textIn(content.toString()), change.path, known);
  if (secrets.length === 0 || change.kind !== 'modified') return secrets;
  const before = await tryGit(root, ['cat-file', 'blob', `HEAD:${change.path}`]);
  return withoutEarlier(secrets, secretsIn(textIn(before.stdout), change.path, known));
}

function withoutEarlier<Found extends Secret>(secrets: Found[], earlier: Secret[]): Found[] {
  const marks = new Set(earlier.map(({ mark }) => mark));
  return secrets.filter(({ mark }) => !marks.has(mark));
}

/**
 * The secrets in each commit that the remote lacks, even those that a later commit removed.
 * Undefined when there are too many commits to scan.
 */
export async function secretsInOutgoing(
  root: string,
  remote: string,
  known: readonly string[],
  signal?: AbortSignal,
): Promise<CommittedSecret[] | undefined> {
  const commits = await commitsIn(root, [
    `--max-count=${MOST_SCANNED_COMMITS + 1}`,
    'HEAD',
    '--not',
    `--remotes=${remote}`,
  ]);
  if (commits.length > MOST_SCANNED_COMMITS) return undefined;
  const flags = ['--no-show-signature', '--no-color', '--no-ext-diff', '--no-textconv', '--no-prefix', '--root'];
  const secrets: CommittedSecret[] = [];
  const binaries: BinaryChange[][] = [];
  for (let at = 0; at < commits.length; at += COMMITS_AT_ONCE) {
    const hashes = commits.slice(at, at + COMMITS_AT_ONCE).map(({ hash }) => hash);
    const format = '--format=%x00%x00%H%n%B%x00';
    const log = await git(
      root,
      // A file's name decides what counts as a secret in it, so a renamed one is read anew.
      ['log', '--no-walk', '--cc', '--no-renames', '--unified=0', '--full-index', ...flags, format, ...hashes, '--'],
      { signal, config: ['core.quotePath=false'] },
    );
    const records = log.split(/\0\0(?=[0-9a-f]{40,64}\n)/);
    for (const secret of records.flatMap((record) => secretsInCommit(record, known)))
      if (await holdsInWholeFile(root, secret, known)) secrets.push(secret);
    binaries.push(...records.map(binariesInCommit));
  }
  return [...secrets, ...(await secretsInBinaries(root, binaries, known, signal))];
}

/** Lines that a commit did not change can show that a password is a throwaway service's. */
async function holdsInWholeFile(root: string, secret: CommittedSecret, known: readonly string[]): Promise<boolean> {
  const { kind, mark, commit, path } = secret;
  if (kind !== 'password' || !path) return true;
  const { exitCode, stdout } = await tryGit(root, ['cat-file', 'blob', `${commit}:${path}`]);
  return exitCode !== 0 || secretsIn(stdout, path, known).some((one) => one.mark === mark);
}

function binariesInCommit(record: string): BinaryChange[] {
  const commit = record.slice(0, record.indexOf('\n'));
  return patchesIn(record).flatMap((patch) => {
    const [, parents, blob] = /\nindex ([\da-f,]+)\.\.([\da-f]+).*\n(?:.*mode .*\n)?Binary files /.exec(patch) ?? [];
    return parents && blob ? { commit, path: pathOf(patch), blob, parents: parents.split(',') } : [];
  });
}

async function secretsInBinaries(
  root: string,
  commits: BinaryChange[][],
  known: readonly string[],
  signal?: AbortSignal,
): Promise<CommittedSecret[]> {
  const paths = new Map<string, Set<string>>();
  for (const { blob, parents, path } of commits.flat())
    for (const hash of [blob, ...parents]) paths.set(hash, (paths.get(hash) ?? new Set<string>()).add(path));
  const found = new Map<string, Secret[]>();
  for await (const { hash, text } of blobsOf(root, [...paths.keys()], LARGEST_BINARY, signal)) {
    const wide = textIn(text);
    for (const path of paths.get(hash) ?? []) found.set(hash + path, secretsIn(wide, path, known));
  }
  return commits.flatMap((changes) =>
    withoutEarlier(
      changes.flatMap(({ commit, path, blob }) =>
        (found.get(blob + path) ?? []).map((it) => ({ ...it, commit, path })),
      ),
      changes.flatMap(({ path, parents }) => parents.flatMap((parent) => found.get(parent + path) ?? [])),
    ),
  );
}

/**
 * Of what git takes for a binary, only the wide text, without its NUL bytes. Dropping them everywhere would join a
 * program's names into what looks like a key.
 */
function textIn(content: string): string {
  if (!content.slice(0, 8000).includes('\0')) return content;
  return (content.match(WIDE_TEXT) ?? []).join('\n').replaceAll('\0', '');
}

/** The first line names the file once for a merge, and otherwise twice. Git quotes a name with unusual characters. */
function pathOf(patch: string): string {
  const names = patch.slice(patch.indexOf(' ') + 1, patch.indexOf('\n'));
  const path = patch.startsWith('git ') ? names.slice(0, (names.length - 1) / 2) : names;
  return path.startsWith('"') ? path.slice(1, -1).replace(/\\(["\\])/g, '$1') : path;
}

function patchesIn(record: string): string[] {
  return record.slice(record.indexOf('\0')).split('\ndiff --').slice(1);
}

function secretsInCommit(record: string, known: readonly string[]): CommittedSecret[] {
  const commit = record.slice(0, record.indexOf('\n'));
  const messageEnd = record.indexOf('\0');
  const inMessage = secretsIn(record.slice(commit.length, messageEnd), '', known).map((secret) => ({
    ...secret,
    commit,
  }));
  const secretsAfter = (sign: string, patch: string): CommittedSecret[] => {
    const [lines, path] = [patch.split('\n'), pathOf(patch)];
    const signed = lines
      .slice(lines.findIndex((line) => line.startsWith('+++ ')) + 1)
      .flatMap((line) => (line.startsWith(sign) ? line.slice(sign.length) : []));
    return secretsIn(signed.join('\n'), path, known).map((secret) => ({ ...secret, commit, path }));
  };
  const patches = patchesIn(record);
  // In a merge only the lines that neither parent has are new.
  const added = patches.flatMap((patch) => secretsAfter(patch.startsWith('cc ') ? '++' : '+', patch));
  // A line that is edited or moved, also to another file, does not add the secret that it held before.
  const removed = added.length > 0 ? patches.flatMap((patch) => secretsAfter('-', patch)) : [];
  return [...inMessage, ...withoutEarlier(added, removed)];
}

function secretsIn(text: string, path: string, known: readonly string[]): Secret[] {
  return findInFile(text, path, known).map(({ kind, start, end }) => ({
    kind,
    mark: createHash('sha256').update(text.slice(start, end).replace(/\s/g, '')).digest('hex'),
  }));
}
