import { existsSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { messageOf } from '../../errors';
import { workAside } from '../../git/aside';
import type { Problem } from '../../git/outcome';
import { repositoryRoot, type RepositoryState } from '../../git/state';
import type { DetachedWork } from '../../git/stranded';
import type { Ledger } from '../../ledger/ledger';
import { oneLine } from '../../ledger/text';
import { redact } from '../../secrets/redact';
import type { Inventory } from '../inventory';
import { changedPaths, quietSubjectsOf } from './repositories';

const ADDS_WORKTREE = /\bworktree add ((?:(?!\s\d?>)[^\n;&|])*)/g;
/** As against a remote's branch, a hash, a version's tag or a variable. */
const LOCAL_BRANCH = /^(?!\w*HEAD$|(?:origin|upstream|refs)\/|[\da-f]{7,}$|v?\d+$)[\w/-]+$/;

/** Gives each state its `aside`. Worktrees share stashes and branches, so each of those is listed once. */
export async function addWorkAside(ledger: Ledger, { repositories: states, unread }: Inventory): Promise<void> {
  const { session, files, commits } = ledger;
  const changed = [...changedPaths(files).keys()]
    .filter((path) => existsSync(path))
    .map((path) => ({ path, root: repositoryRoot(path) }));
  const hashes = commits.map(({ hash }) => hash);
  const detachedWork = detachedWorkOf(ledger);
  const startedAt = session.startedAt ?? Infinity;
  const since = files.reduce((first, { source }) => Math.min(first, source.time ?? first), startedAt);
  const listed = new Set(states.flatMap(({ unpushed }) => unpushed.map(({ hash }) => hash)));
  const isNew = (key: string): boolean => !listed.has(key) && !!listed.add(key);
  for (const state of states) {
    const paths = changed
      .filter(({ root }) => root === state.root)
      .map(({ path }) => relative(state.root, path).replaceAll(sep, '/'));
    try {
      const found = await workAside(state, { paths, hashes, since, startedAt, ...detachedWork });
      state.aside = {
        ignored: found.ignored,
        stashes: found.stashes.filter(({ name, subject }) => isNew(`${name} ${subject}`)),
        commits: found.commits.filter(({ hash }) => isNew(hash)),
        stranded: found.stranded.filter(({ hash }) => isNew(hash)),
      };
    } catch (error) {
      unread.push({
        root: state.root,
        reason: `Its other branches and stashes could not be read: ${messageOf(error)}`,
      });
    }
  }
}

/** A quiet commit does not say where it was made, so it counts only after a worktree was added that may have no branch. */
function detachedWorkOf(ledger: Ledger): Omit<DetachedWork, 'startedAt'> {
  const mayDetach = ledger.commands.some(({ source }) => mayAddDetached(source.quote));
  return {
    detached: ledger.commits.flatMap(({ hash, branch }) =>
      (branch ? branch === 'detached HEAD' : mayDetach) ? hash : [],
    ),
    mayDetach,
    quietSubjects: quietSubjectsOf(ledger),
  };
}

/** Given only a folder, git makes a branch of that name. */
function mayAddDetached(command: string): boolean {
  return [...command.matchAll(ADDS_WORKTREE)].some(([, rest = '']) => {
    const words = rest.trim().split(/\s+/);
    if (words.includes('-b') || words.includes('-B')) return false;
    const [, ...starts] = words.filter((word) => !word.startsWith('-'));
    return words.includes('--detach') || words.includes('-d') || starts.some((start) => !LOCAL_BRANCH.test(start));
  });
}

/** A sync pushes only the current branch. What an earlier session left on another is not this one's to push. */
export function unpushedBranches(ledger: Ledger, { aside }: RepositoryState): Problem[] {
  const own = ledger.commits.filter(({ source }) => source.session === ledger.session.id);
  const quiet = quietSubjectsOf(ledger);
  const left = (aside?.commits ?? []).filter(
    ({ hash, subject }) => quiet.includes(subject) || own.some((ours) => hash.startsWith(ours.hash)),
  );
  return [...new Set(left.map(({ branch }) => branch))].map((branch) => ({
    kind: 'push',
    message: oneLine(redact(`This session committed on ${branch}, which is not pushed; push it, or give --no-push.`)),
  }));
}

/** Only the reflog leads to them, with or without a push. Those that an earlier session left were reported to it. */
export function strandedCommits({ session, commits }: Ledger, { aside }: RepositoryState): Problem[] {
  const inherited = commits.filter(({ source }) => source.session !== session.id);
  const left = aside?.stranded.find(({ hash }) => !inherited.some((theirs) => hash.startsWith(theirs.hash)));
  if (!left) return [];
  const hash = left.hash.slice(0, 7);
  const message = `Commit ${hash} was left on a detached HEAD; merge it, or keep it with \`git branch NAME ${hash}\`.`;
  return [{ kind: 'blocked', message }];
}
