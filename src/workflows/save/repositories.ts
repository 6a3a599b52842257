import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { messageOf } from '../../errors';
import { repositoryRoot, repositoryState, type CommitSummary, type RepositoryState } from '../../git/state';
import { isExperiment, subjectIn } from '../../ledger/language/git';
import { foldersCommittedIn } from '../../ledger/language/shell-files';
import type { Item, Ledger } from '../../ledger/ledger';
import { isInside } from '../../store/files';
import { projectOf, realPathOf } from '../../store/project';
import { loadSettings, type Settings } from '../../store/settings';
import type { OpenSession } from '../open';

/** A repository that the session touched. It is `visited` where the session changed no file and made no commit. */
export type Touched = { root: string; visited: boolean } & (
  | { kind: 'read'; state: RepositoryState; settings: Settings }
  | { kind: 'untrusted' | 'unreadable'; reason: string }
);

/** The session's own repository comes first, and a changed submodule after the repository that holds it. */
export async function touchedRepositories(
  session: OpenSession,
  settings: Settings,
  also: string[] = [],
): Promise<Touched[]> {
  const { ledger, project } = session;
  const rootsOf = (folders: string[]): string[] =>
    [...new Set(folders)].flatMap((folder) => (isAbsolute(folder) && repositoryRoot(folder)) || []);
  const own = rootsOf([project.root]);
  // An agent writes its plans and memory under the home folder, which some people keep in git.
  const isNotHome = (root: string): boolean => root !== realPathOf(homedir());
  // A link in the project can lead into another repository.
  const paths = ledger.files
    .map(({ text }) => expanded(text))
    .flatMap((path) => (isAbsolute(path) && isInside(project.root, path) ? [path, realPathOf(path)] : path));
  const edited = rootsOf(paths.map((path) => dirname(path))).filter(isNotHome);
  const workedIn = new Set([...own, ...edited, ...also]);
  const temporary = rootsOf(ledger.scratch.map(({ text }) => dirname(text))).filter(isNotHome);
  const existingRootsOf = (folders: string[]): string[] =>
    rootsOf(folders.map(expanded).filter((folder) => existsSync(folder)));
  const committedIn = existingRootsOf(ledger.commands.flatMap(foldersCommittedIn));
  const quietSubjects = quietSubjectsOf(ledger);
  const roots = new Set([...workedIn, ...temporary, ...existingRootsOf(ledger.folders), ...committedIn]);
  const found: Touched[] = [];
  for (const root of roots) {
    const one = await readRepository(
      root,
      !workedIn.has(root),
      repositoriesIn(root, [...workedIn]),
      own.includes(root) || !settings.trusted ? settings : undefined,
    );
    found.push(one);
    if (one.kind !== 'read') continue;
    const isOurs = ({ hash, subject }: CommitSummary): boolean =>
      ledger.commits.some((ours) => hash.startsWith(ours.hash)) ||
      (committedIn.includes(root) && quietSubjects.includes(subject));
    if (one.state.unpushed.some(isOurs)) one.visited = false;
    // In a temporary folder, a remote tells a clone or worktree from a repository made for an experiment.
    if (temporary.includes(root) && one.state.hasRemote) one.visited = false;
    for (const { path, repository } of one.visited ? [] : one.state.uncommitted) {
      if (repository !== 'submodule' || !existsSync(join(root, path, '.git'))) continue;
      workedIn.add(join(root, path));
      roots.add(join(root, path));
    }
  }
  // Where the project was moved or renamed, its work may be uncommitted in a place that is not known.
  const hasWork = ledger.commits.length + quietSubjects.length > 0 || paths.some((it) => isInside(project.root, it));
  const isLost = isAbsolute(project.root) && !existsSync(project.root) && hasWork;
  if (isLost && found.every(({ visited }) => visited)) {
    const reason = `${project.root} is gone, so what the session changed there could not be checked.`;
    found.unshift({ kind: 'unreadable', root: project.root, visited: false, reason });
  }
  return found;
}

/** The subjects that the session gave to commits whose hash it never printed. */
export function quietSubjectsOf({ commands, commits }: Ledger): string[] {
  const printed = new Set(commits.map(({ text }) => text));
  return commands
    .filter(({ source }) => !isExperiment(source.quote))
    .flatMap(({ source }) =>
      source.quote.replace(/\bgit(?: -[Cc] (?:"[^"]*"|\S+))+/g, 'git').split(/(?=\bgit commit )/),
    )
    .flatMap((step) => subjectIn(step)?.trim() ?? [])
    .filter((subject) => !printed.has(subject));
}

/** A submodule must be committed and pushed before the repository that points at it. */
export function innermostFirst<Item extends { root: string }>(items: Item[]): Item[] {
  const depth = (item: Item): number => items.filter((other) => isInside(other.root, item.root)).length;
  return items.toSorted((one, other) => depth(other) - depth(one));
}

/**
 * The line at which each file was changed, by its path as git would give it: links in its folders are resolved,
 * and a link counts beside the file that it leads to.
 */
export function changedPaths(files: Item[]): Map<string, number> {
  return new Map(
    files
      .map(({ text, source }) => ({ text: expanded(text), source }))
      .filter(({ text }) => isAbsolute(text))
      .flatMap(({ text, source }) =>
        [join(realPathOf(dirname(text)), basename(text)), realPathOf(text)].map((path) => [path, source.line] as const),
      ),
  );
}

/** The ledger keeps a shell's `~` as it was typed. */
function expanded(path: string): string {
  return path.startsWith('~/') ? join(homedir(), path.slice(1)) : path;
}

/** The paths of the repositories directly in `root` that are, or hold, one of `others`. */
function repositoriesIn(root: string, others: string[]): string[] {
  return others.flatMap((other) => {
    if (other === root || !isInside(root, other)) return [];
    const holder = repositoryRoot(dirname(other));
    return holder === root ? relative(root, other).replaceAll(sep, '/') : repositoriesIn(root, holder ? [holder] : []);
  });
}

/** Another project's repository has its own gate and its own trust. */
async function readRepository(
  root: string,
  visited: boolean,
  submodules: string[],
  given: Settings | undefined,
): Promise<Touched> {
  try {
    const settings = given ?? (await loadSettings(projectOf(root)));
    if (!settings.trusted) {
      return { kind: 'untrusted', root, visited, reason: 'The workspace is not trusted, so git was not run.' };
    }
    const state = await repositoryState(root, submodules);
    if (state) return { kind: 'read', root, visited, state, settings };
    return { kind: 'unreadable', root, visited, reason: 'It is no longer a repository.' };
  } catch (error) {
    return { kind: 'unreadable', root, visited, reason: messageOf(error) };
  }
}
