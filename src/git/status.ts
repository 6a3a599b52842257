import { git } from './run';

export interface Change {
  /** Relative to the repository's root, with forward slashes. A rename is a deletion and an addition. */
  path: string;
  kind: 'added' | 'modified' | 'deleted' | 'untracked' | 'conflicted';
  staged: 'no' | 'partly' | 'wholly';
  /** Set where the path is a repository itself. */
  repository?: 'submodule' | 'nested';
  /** The mode and object that HEAD has at this path, as `git update-index` takes them. */
  inHead?: string;
  /** Its deletion is staged, yet a file that git does not ignore is there. */
  isOnDisk?: true;
}

export interface Status {
  branch?: string;
  head?: string;
  upstream?: string;
  behind: number;
  changes: Change[];
}

const FLAGS = ['--porcelain=v2', '-z', '--no-renames', '--untracked-files=all'];

/** `submodules` are paths whose changes count even where git is set to pass over them. */
export async function readStatus(root: string, submodules: string[], indexFile?: string): Promise<Status> {
  const records = (await git(root, ['status', ...FLAGS, '--branch'], { indexFile })).split('\0');
  if (submodules.length > 0) {
    const paths = submodules.map((path) => `:(literal)${path}`);
    // Git asks each submodule for its own status, and only a setting reaches that far.
    const options = { indexFile, config: ['status.showUntrackedFiles=normal', 'diff.ignoreSubmodules=none'] };
    const shown = await git(root, ['status', ...FLAGS, '--ignore-submodules=none', '--', ...paths], options);
    records.unshift(...shown.split('\0'));
  }
  const header = (name: string): string | undefined =>
    records.find((record) => record.startsWith(`# branch.${name} `))?.slice(`# branch.${name} `.length);
  const changes = new Map<string, Change>();
  for (const change of records.flatMap(changeOf)) {
    const first = changes.get(change.path);
    if (!first) changes.set(change.path, change);
    else if (first.kind === 'deleted' && change.kind === 'untracked' && !change.repository) first.isOnDisk = true;
  }
  return {
    branch: header('head') === '(detached)' ? undefined : header('head'),
    head: header('oid') === '(initial)' ? undefined : header('oid'),
    upstream: header('upstream'),
    behind: Number(header('ab')?.split(' -')[1] ?? 0),
    changes: [...changes.values()],
  };
}

/** The object that HEAD has at the path; zeros, or nothing, where it has none. */
export function objectOf({ inHead }: Change): string {
  return inHead?.split(' ')[1] ?? '';
}

function changeOf(record: string): Change[] {
  const fields = record.split(' ');
  switch (fields[0]) {
    case '?': {
      const path = record.slice(2);
      if (!path.endsWith('/')) return [{ path, kind: 'untracked', staged: 'no' }];
      return [{ path: path.slice(0, -1), kind: 'untracked', staged: 'no', repository: 'nested' }];
    }
    case 'u':
      return [{ path: fields.slice(10).join(' '), kind: 'conflicted', staged: 'no' }];
    case '1': {
      const [, marks = '', submodule = '', mode, , , object] = fields;
      return [
        {
          path: fields.slice(8).join(' '),
          kind: marks.includes('D') ? 'deleted' : marks.includes('A') ? 'added' : 'modified',
          staged: marks.startsWith('.') ? 'no' : marks.endsWith('.') ? 'wholly' : 'partly',
          ...(submodule.startsWith('S') && { repository: 'submodule' }),
          inHead: `${mode} ${object}`,
        },
      ];
    }
    default:
      return [];
  }
}
