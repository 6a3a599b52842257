import { join, relative, sep } from 'node:path';
import { applyPlan } from '../../git/apply';
import { ignoredAmong } from '../../git/aside';
import { draftMessage } from '../../git/message';
import type { Problem, SyncOutcome } from '../../git/outcome';
import { fingerprintOf, offersWork, planRepository, type Choice, type RepositoryPlan } from '../../git/plan';
import type { Preview } from '../../git/preview';
import { repositoryRoot, repositoryState } from '../../git/state';
import { realPathOf } from '../../store/project';
import type { SaveJob } from './job';
import { prepareSync, recentSubjects, wordMessages } from './prepare';
import { innermostFirst } from './repositories';

const CANCELLED: Problem = { kind: 'cancelled', message: 'The sync was cancelled.' };
const DECLINED: Problem = { kind: 'declined', message: 'The sync was declined.' };
const STALE: Problem = {
  kind: 'blocked',
  message:
    'The tree changed after the preview, or a secret in it was named, so nothing was committed; make a new plan with --dry-run.',
};

/** Plan, preview and apply, over every repository that the session touched. */
export async function syncRepositories(job: SaveJob): Promise<SyncOutcome[]> {
  const { consent } = job;
  let { preview, failed } = await prepareSync(job);
  const finish = async (answer: Choice[] | Problem): Promise<SyncOutcome[]> => [
    ...(await carryOut(job, preview, answer)),
    ...failed,
  ];
  if (job.signal?.aborted) return finish(CANCELLED);
  if (consent.kind === 'plan') return finish(fingerprint(preview) === consent.fingerprint ? consent.choices : STALE);
  if (!preview.repositories.some(({ plan }) => offersWork(plan))) return finish(ticked(preview));
  if (consent.kind === 'none') return finish({ kind: 'unasked', message: consent.reason });
  const shown = fingerprint(preview);
  await wordMessages(job, preview);
  if (consent.kind === 'given') return finish(ticked(preview));
  for (let seen = shown; ; seen = fingerprint(preview)) {
    const choices = job.signal?.aborted ? undefined : await consent.ask(preview, seen !== shown);
    if (!choices) return finish(job.signal?.aborted ? CANCELLED : DECLINED);
    const before = preview;
    ({ preview, failed } = await prepareSync(job));
    if (fingerprint(preview) === seen) return finish(choices);
    keepAnswers(preview, before, choices);
  }
}

export function fingerprint({ repositories }: Preview): string {
  return fingerprintOf(repositories.map(({ plan }) => plan));
}

/** The second commit: only the shared store's own files, which no gate has a say in. */
export async function commitSharedFiles(job: SaveJob, name: string, files: string[]): Promise<SyncOutcome | undefined> {
  const state = await repositoryState(job.session.project.root);
  const touched = new Set(files.map(realPathOf));
  const uncommitted = state?.uncommitted.filter(({ path }) => touched.has(join(state.root, path))) ?? [];
  if (!state || uncommitted.length === 0) return undefined;
  const plan = await planRepository(
    { ...state, uncommitted },
    {
      push: job.sync === 'push',
      gate: '',
      largeFileMb: job.settings['git.largeFileMb'],
      touched,
      editedElsewhere: new Map(),
      onlyVisited: false,
      known: job.session.known ?? [],
      signal: job.signal,
    },
  );
  const work = {
    ledger: { requests: [] },
    files: plan.files,
    branch: state.branch,
    recentSubjects: await recentSubjects(plan),
  };
  const choice = {
    root: state.root,
    files: plan.files.filter(({ hold }) => !hold).map(({ path }) => path),
    message: draftMessage(work, `Update the resume block of ${name}`),
    push: plan.push !== undefined && !plan.push.hold,
  };
  const preview = { repositories: [{ plan, choice }] };
  const answer = job.consent.kind === 'ask' ? ((await job.consent.ask(preview, false)) ?? DECLINED) : [choice];
  return (await carryOut(job, preview, answer))[0];
}

/** A sentence for each of the shared store's files that the second commit cannot take. */
export async function unsharedNotes({ session: { project } }: SaveJob, files: string[]): Promise<string[]> {
  const paths = files.map(realPathOf);
  const inside = paths.filter((path) => repositoryRoot(path) === project.root);
  const names = inside.map((path) => relative(project.root, path).replaceAll(sep, '/'));
  return [
    ...(await ignoredAmong(project.root, names)).map((name) => `${name} is not committed, since git ignores it.`),
    ...paths
      .filter((path) => !inside.includes(path))
      .map((path) => `${path} is not committed, since it is not in the project's own repository.`),
  ];
}

function ticked({ repositories }: Preview): Choice[] {
  return repositories.map(({ choice }) => choice);
}

/** When the user is asked again, what they unticked stays unticked and their message stays. */
function keepAnswers(preview: Preview, before: Preview, answers: Choice[]): void {
  for (const { plan, choice } of preview.repositories) {
    const answer = answers.find(({ root }) => root === plan.state.root);
    const offered = before.repositories.find((one) => one.choice.root === choice.root)?.choice;
    if (!answer || !offered) continue;
    const [answered, shown] = [new Set(answer.files), new Set(offered.files)];
    choice.files = choice.files.filter((path) => answered.has(path) || !shown.has(path));
    choice.message = answer.message || choice.message;
    choice.push &&= answer.push || !offered.push;
  }
}

async function carryOut(job: SaveJob, preview: Preview, answer: Choice[] | Problem): Promise<SyncOutcome[]> {
  const entries = preview.repositories.map((entry) => ({ ...entry, root: entry.plan.state.root }));
  const options = {
    known: job.session.known ?? [],
    signal: job.signal,
    progress: (message: string) => job.progress(message),
  };
  const outcomes = new Map<string, SyncOutcome>();
  for (const { root, plan, choice } of innermostFirst(entries)) {
    const nothing = { ...choice, files: [], push: false };
    const outcome = Array.isArray(answer)
      ? await applyPlan(plan, answer.find((one) => one.root === root) ?? nothing, options)
      : withheld(plan, answer);
    outcomes.set(root, outcome);
  }
  return entries.flatMap(({ root }) => outcomes.get(root) ?? []);
}

function withheld({ state, files, push, blocked }: RepositoryPlan, problem: Problem): SyncOutcome {
  const hasCommits = push !== undefined && push.hold?.kind !== 'visited' && state.ahead > 0;
  const hasFiles = files.some(({ hold }) => hold?.kind !== 'visited' && hold?.kind !== 'nested');
  const problems: Problem[] = hasCommits || hasFiles || problem === STALE ? [problem] : [];
  return {
    root: state.root,
    leftOut: [],
    problems: blocked ? [{ kind: 'blocked', message: blocked }] : problems,
    notes: [],
  };
}
