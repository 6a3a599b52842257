import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { findSecrets } from '../secrets/redact';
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

/** The secrets that committing this content would add. One that HEAD already has there is no news. */
export async function secretsInChange(root: string, change: Change, content: Buffer): Promise<Secret[]> {
  const isUtf16 = content[0] === 0xff && content[1] === 0xfe;
  if (!isUtf16 && content.subarray(0, 8000).includes(0)) return [];
  const secrets = secretsIn(content.toString(isUtf16 ? 'utf16le' : 'utf8'), change.path);
  if (secrets.length === 0 || change.kind !== 'modified') return secrets;
  const before = await tryGit(root, ['cat-file', 'blob', `HEAD:${change.path}`]);
  const known = new Set(secretsIn(before.stdout, change.path).map(({ mark }) => mark));
  return secrets.filter(({ mark }) => !known.has(mark));
}

/**
 * The secrets in each commit that the remote lacks, even those that a later commit removed.
 * Undefined when there are too many commits to scan.
 */
export async function secretsInOutgoing(
  root: string,
  remote: string,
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
  for (let at = 0; at < commits.length; at += COMMITS_AT_ONCE) {
    const hashes = commits.slice(at, at + COMMITS_AT_ONCE).map(({ hash }) => hash);
    const format = '--format=%x00%x00%H%n%B%x00';
    const log = await git(root, ['log', '--no-walk', '--cc', '--unified=0', ...flags, format, ...hashes, '--'], {
      signal,
    });
    secrets.push(...log.split(/\0\0(?=[0-9a-f]{40,64}\n)/).flatMap(secretsInCommit));
  }
  return secrets;
}

function secretsInCommit(record: string): CommittedSecret[] {
  const commit = record.slice(0, record.indexOf('\n'));
  const messageEnd = record.indexOf('\0');
  const inMessage = secretsIn(record.slice(commit.length, messageEnd), '').map((secret) => ({ ...secret, commit }));
  const patches = record.slice(messageEnd).split('\ndiff --').slice(1);
  const inFiles = patches.flatMap((patch) => {
    const lines = patch.split('\n');
    const header = lines.findIndex((line) => line.startsWith('+++ '));
    const path = lines[header]?.slice(4).trimEnd() ?? '';
    // In a merge only the lines that neither parent has are new.
    const sign = patch.startsWith('cc ') ? '++' : '+';
    const added = lines.slice(header + 1).flatMap((line) => (line.startsWith(sign) ? line.slice(sign.length) : []));
    return secretsIn(added.join('\n'), path).map((secret) => ({ ...secret, commit, path }));
  });
  return [...inMessage, ...inFiles];
}

/** Source code is full of `password = …`, so a mere likeness counts only in a file that exists to hold secrets. */
function secretsIn(text: string, path: string): Secret[] {
  const name = basename(path);
  const holdsSecrets =
    /^\.env(\.|$)|\.env$|^\.(netrc|npmrc|pgpass)$/.test(name) && !/example|sample|template/.test(name);
  return findSecrets(text)
    .filter(({ certain }) => certain || holdsSecrets)
    .map(({ kind, start, end }) => ({
      kind,
      mark: createHash('sha256').update(text.slice(start, end).replace(/\s/g, '')).digest('hex'),
    }));
}
