import { readFile, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { hasCode } from '../errors';
import type { RepositoryState } from '../git/state';
import type { Ledger, Process } from '../ledger/ledger';
import { startOf } from '../sessions/process';
import { type Surroundings } from './records';
import { digestOf } from './sealed';

const WATCHED_FILES = 300;
const LARGEST_READ = 2_000_000;

export async function surroundingsOf(
  ledger: Ledger,
  repositories: RepositoryState[],
  processes: Process[],
): Promise<Surroundings> {
  const files: Record<string, string> = {};
  const paths = ledger.files.map((file) => file.text).filter((path) => isAbsolute(path));
  for (const path of paths.slice(-WATCHED_FILES)) files[path] = await stampOf(path);
  const running: Surroundings['processes'] = [];
  for (const { pid, text } of processes) if (pid) running.push({ pid, command: text, start: await startOf(pid) });
  return {
    repositories: repositories.map(({ root, branch, head, uncommitted, ahead }) => ({
      root,
      branch,
      head,
      uncommitted: uncommitted.length,
      unpushed: ahead,
    })),
    files,
    processes: running,
  };
}

/** Changes with a file's content, which a checkout or a formatter's touch does not. Empty when it is not there. */
export async function stampOf(path: string): Promise<string> {
  try {
    const status = await stat(path);
    if (!status.isFile()) return 'not a file';
    return status.size > LARGEST_READ ? `${status.size}:${status.mtimeMs}` : digestOf(await readFile(path));
  } catch (error) {
    return hasCode(error, 'ENOENT', 'ENOTDIR') ? '' : 'unreadable';
  }
}
