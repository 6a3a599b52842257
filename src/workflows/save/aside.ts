import { existsSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { messageOf } from '../../errors';
import { workAside } from '../../git/aside';
import type { Problem } from '../../git/outcome';
import { repositoryRoot, type RepositoryState } from '../../git/state';
import type { Ledger } from '../../ledger/ledger';
import { oneLine } from '../../ledger/text';
import { redact } from '../../secrets/redact';
import type { Inventory } from '../inventory';
import { changedPaths } from './repositories';

/** Gives each state its `aside`. Worktrees share stashes and branches, so each of those is listed once. */
export async function addWorkAside(ledger: Ledger, { repositories: states, unread }: Inventory): Promise<void> {
  const { session, files, commits } = ledger;
  const changed = [...changedPaths(files).keys()].filter((path) => existsSync(path));
  const since = files.reduce(
    (first, { source }) => Math.min(first, source.time ?? first),
    session.startedAt ?? Infinity,
  );
  const listed = new Set(states.flatMap(({ unpushed }) => unpushed.map(({ hash }) => hash)));
  const isNew = (key: string): boolean => !listed.has(key) && !!listed.add(key);
  for (const state of states) {
    const paths = changed
      .filter((path) => repositoryRoot(path) === state.root)
      .map((path) => relative(state.root, path).replaceAll(sep, '/'));
    try {
      const found = await workAside(state, { paths, hashes: commits.map(({ hash }) => hash), since });
      state.aside = {
        ignored: found.ignored,
        stashes: found.stashes.filter(({ name, subject }) => isNew(`${name} ${subject}`)),
        commits: found.commits.filter(({ hash }) => isNew(hash)),
        stranded: found.stranded,
      };
    } catch (error) {
      unread.push({
        root: state.root,
        reason: `Its other branches and stashes could not be read: ${messageOf(error)}`,
      });
    }
  }
}

/** A sync pushes only the current branch. What an earlier session left on another is not this one's to push. */
export function unpushedBranches({ session, commits }: Ledger, { aside }: RepositoryState): Problem[] {
  const own = commits.filter(({ source }) => source.session === session.id);
  const left = aside?.commits.filter(({ hash }) => own.some((ours) => hash.startsWith(ours.hash))) ?? [];
  return [...new Set(left.map(({ branch }) => branch))].map((branch) => ({
    kind: 'push',
    message: oneLine(redact(`This session committed on ${branch}, which is not pushed; push it, or give --no-push.`)),
  }));
}
