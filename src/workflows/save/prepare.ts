import { join } from 'node:path';
import { onOneTimeline } from '../../checkpoint/timeline';
import { messageOf } from '../../errors';
import { draftMessage, UNFINISHED } from '../../git/message';
import type { SyncOutcome } from '../../git/outcome';
import { planRepository, type Choice, type RepositoryPlan } from '../../git/plan';
import type { Preview } from '../../git/preview';
import { commitsIn } from '../../git/state';
import { removedByGit } from '../../ledger/language/shell-files';
import type { Item, Ledger } from '../../ledger/ledger';
import { redact } from '../../secrets/redact';
import { wordCommitMessage } from '../model-review';
import type { SaveJob } from './job';
import { editsOfLiveSessions } from './live-edits';
import { changedPaths, touchedRepositories, type Touched } from './repositories';

export interface Prepared {
  preview: Preview;
  /** The repositories that could not be planned. */
  failed: SyncOutcome[];
}

/** Plans the sync of every repository that the session touched, and drafts what starts ticked. It changes nothing. */
export async function prepareSync(job: SaveJob): Promise<Prepared> {
  const { session, settings, signal } = job;
  const repositories = await touchedRepositories(session, settings);
  const changed = changedPaths(ownOf(session.ledger, [...session.ledger.files, ...session.ledger.scratch]));
  const dirty = repositories.filter((one) => one.kind === 'read' && one.state.uncommitted.length > 0);
  const editedElsewhere = await editsOfLiveSessions(
    session,
    dirty.map(({ root }) => root),
  );
  const removed = session.ledger.commands.flatMap(removedByGit);
  const prepared: Prepared = { preview: { repositories: [] }, failed: [] };
  for (const repository of repositories) {
    if (repository.kind !== 'read') {
      prepared.failed.push(unplanned(repository, repository.reason));
      continue;
    }
    try {
      const plan = await planRepository(repository.state, {
        push: job.sync === 'push',
        gate: repository.settings['git.gate'],
        largeFileMb: repository.settings['git.largeFileMb'],
        touched: new Set(changed.keys()),
        removed,
        editedElsewhere,
        onlyVisited: repository.visited,
        known: session.known ?? [],
        signal,
      });
      prepared.preview.repositories.push({ plan, choice: await firstChoice(job, plan, changed) });
    } catch (error) {
      prepared.failed.push(unplanned(repository, messageOf(error)));
    }
  }
  if (settings['store.folder']) {
    const pushed = job.sync === 'push' ? ' and pushed' : '';
    prepared.preview.afterwards = `The resume block then goes to ${settings['store.folder']}, to be committed${pushed} too.`;
  }
  return prepared;
}

/** The model, where there is one, words each drafted message anew. */
export async function wordMessages({ session, settings, message, signal }: SaveJob, preview: Preview): Promise<void> {
  for (const { plan, choice } of message ? [] : preview.repositories) {
    if (choice.files.length === 0) continue;
    const draft = {
      message: choice.message,
      files: choice.files,
      recentSubjects: await recentSubjects(plan, session.known),
    };
    const worded = await wordCommitMessage(session, settings, draft, signal);
    const hasLostMark = draft.message.split('\n')[0]?.includes(UNFINISHED) && !worded.includes(UNFINISHED);
    choice.message = hasLostMark ? worded.replace(/\.?$/m, `${UNFINISHED}$&`) : worded;
  }
}

export async function recentSubjects({ state }: RepositoryPlan, known?: readonly string[]): Promise<string[]> {
  return state.head
    ? (await commitsIn(state.root, ['--max-count=20', 'HEAD'])).map(({ subject }) => redact(subject, known))
    : [];
}

async function firstChoice(job: SaveJob, plan: RepositoryPlan, changed: Map<string, number>): Promise<Choice> {
  const { root, branch } = plan.state;
  const ticked = plan.files.filter(({ hold }) => !hold);
  const files = (ticked.length > 0 ? ticked : plan.files).map((file) => ({
    ...file,
    line: changed.get(join(root, file.path)),
  }));
  const ledger = onOneTimeline(job.session.ledger);
  const { id } = ledger.session;
  const own = {
    plan: job.session.ledger.plan,
    requests: ledger.requests.filter((it) => it.source.session === id || it.status === 'open' || it.settledIn === id),
    todos: ownOf(ledger, ledger.todos),
    failures: ownOf(ledger, ledger.failures),
  };
  const draft = async (): Promise<string> =>
    files.length > 0 ? draftMessage({ ledger: own, files, branch, recentSubjects: await recentSubjects(plan) }) : '';
  return {
    root,
    files: ticked.map(({ path }) => path),
    message: job.message ? redact(job.message, job.session.known) : await draft(),
    push: plan.push !== undefined && !plan.push.hold,
  };
}

/** Without what a resumed session inherited. */
function ownOf<Kind extends Item>({ session }: Ledger, items: Kind[]): Kind[] {
  return items.filter(({ source }) => source.session === session.id);
}

function unplanned({ root, kind, visited }: Touched, message: string): SyncOutcome {
  if (visited) return { root, leftOut: [], problems: [], notes: [message] };
  return { root, leftOut: [], problems: [{ kind: kind === 'untrusted' ? kind : 'blocked', message }], notes: [] };
}
