import { isConnected } from '../../connection/status';
import { messageOf } from '../../errors';
import type { SyncOutcome } from '../../git/outcome';
import { redact, redactKnownIn } from '../../secrets/redact';
import { leaveHandoff } from '../../store/handoff';
import { parseBlockName } from '../../store/names';
import { takeInventory, type Inventory } from '../inventory';
import { reviewByModel } from '../model-review';
import { pointMemories } from '../point';
import { reviewBlock } from '../review-block';
import { saveBlock, UnsavedBlock, type SavedBlock, type SaveRequest } from '../save-block';
import { takeSnapshot } from '../snapshot';
import { addWorkAside, strandedCommits, unpushedBranches } from './aside';
import type { SaveJob } from './job';
import { concluded, startReport, type Draft, type Report, type StepName } from './report';
import { touchedRepositories } from './repositories';
import { clearSkills } from './skills';
import { commitSharedFiles, syncRepositories, unsharedNotes } from './sync';

/**
 * The six steps of Save Session and Wrap Up. Once the first has begun nothing is thrown: a step that fails is recorded,
 * and the rest go on, so that the block is saved and the report tells what really happened.
 */
export async function saveSession(job: SaveJob): Promise<Report> {
  const { session, settings } = job;
  if (job.name !== undefined) parseBlockName(job.name);
  const report = startReport(job);
  const step = async (name: StepName, doing: string, work: () => Promise<unknown>): Promise<void> => {
    job.progress(doing);
    try {
      await work();
    } catch (error) {
      report.steps[name] = { status: 'failed', reason: redact(messageOf(error)) };
      if (error instanceof UnsavedBlock) report.unsaved = error.text;
    }
  };

  await step('Inventory', 'Taking the inventory', async () => {
    try {
      // Without `known` this takes no secret out of the store, which writing the block does anyway.
      await takeSnapshot({ ledger: session.ledger, project: session.project });
    } finally {
      Object.assign(report.inventory, await takeInventory(session, settings));
    }
  });

  await step('Sync', 'Looking at the repositories', async () => {
    if (job.sync === 'none') report.steps.Sync = { status: 'skipped', reason: 'distill.save.sync is none' };
    else report.repositories = await syncRepositories(job);
    for (const { problems } of report.repositories) redactKnownIn(problems, session.known ?? []);
  });

  const request: SaveRequest = {
    session,
    inventory: report.inventory,
    outcomes: report.repositories,
    name: job.name,
    note: job.note,
    isPrivate: !wasPreviewed(job, report.repositories),
  };
  await step('Write', 'Writing the resume block', async () => {
    // Before the sync, this would void a plan that was agreed to.
    report.notes.push(...(await clearSkills(job)));
    await readRepositories(job, report.inventory, report.repositories);
    for (const { state, problems } of report.repositories) {
      if (state && job.sync === 'push') problems.push(...unpushedBranches(session.ledger, state));
      if (state && job.kind === 'wrap-up') problems.push(...strandedCommits(session.ledger, state));
    }
    report.block = await saveBlock(request);
    if (report.block.manifestProblem)
      report.notes.push(`The manifest was not updated: ${report.block.manifestProblem}`);
    if (request.isPrivate && settings['store.folder'])
      report.notes.push('The block was not previewed, so it stays private.');
  });

  const written = report.block;
  if (!written) {
    report.steps.Review = report.steps.Point = { status: 'skipped', reason: 'there is no block' };
    return concluded(job, report);
  }
  await step('Review', 'Reviewing the block', () => review(job, request, written, report));
  await step('Point', 'Pointing at the block', () => point(job, report.block ?? written, report));
  return concluded(job, report);
}

/** Only a block that somebody agreed to goes to the shared folder. */
function wasPreviewed({ sync, consent, signal }: SaveJob, outcomes: SyncOutcome[]): boolean {
  const isRefused = outcomes.some(({ problems }) =>
    problems.some(({ kind }) => kind === 'declined' || kind === 'untrusted' || kind === 'blocked'),
  );
  return sync !== 'none' && consent.kind !== 'none' && !signal?.aborted && !isRefused;
}

async function readRepositories(job: SaveJob, inventory: Inventory, outcomes: SyncOutcome[]): Promise<void> {
  const synced = outcomes
    .filter(({ commit, pushed, problems }) => commit ?? pushed ?? problems[0])
    .map(({ root }) => root);
  const repositories = await touchedRepositories(job.session, job.settings, synced);
  inventory.repositories = repositories.flatMap((one) => (one.kind === 'read' ? one.state : []));
  inventory.unread = repositories.flatMap((one) => (one.kind === 'read' ? [] : { root: one.root, reason: one.reason }));
  await addWorkAside(job.session.ledger, inventory);
  for (const state of inventory.repositories) {
    // A subject can repeat a secret that only the session names.
    redactKnownIn([state.unpushed, state.aside], job.session.known ?? []);
    const outcome = outcomes.find(({ root }) => root === state.root);
    if (!outcome) continue;
    // A single-branch clone keeps no record of a push to another branch, but the remote has confirmed it.
    if (outcome.pushed && outcome.pushed.hash === state.head) Object.assign(state, { unpushed: [], ahead: 0 });
    outcome.state = state;
  }
}

async function review(job: SaveJob, request: SaveRequest, written: SavedBlock, report: Draft): Promise<void> {
  const { block, corrections, flags } = await reviewBlock(request, written);
  report.block = block;
  report.review = { summary: 'checked by code only', corrections, flags };
  if (job.signal?.aborted) return;
  const byModel = await reviewByModel(job.session, job.settings, block.text, job.signal);
  report.review.summary = byModel.summary;
  if (byModel.kind !== 'reviewed') return;
  flags.push(...byModel.doubts);
  if (byModel.added.length === 0) return;
  const amended = await saveBlock({ ...request, session: { ...job.session, ledger: byModel.ledger }, amends: block });
  report.block = { ...block, text: amended.text, state: amended.state };
}

async function point(job: SaveJob, block: SavedBlock, report: Draft): Promise<void> {
  const { session, settings } = job;
  const { workstream, file: path, state } = block;
  report.token = await leaveHandoff(session, block.anchor);
  report.isConnected = await isConnected(session.agent.id);
  const pointed = await pointMemories(session, settings, {
    anchor: block.anchor.replace('^', ''),
    workstream,
    path,
    state,
  });
  report.pointers = pointed.files;
  report.notes.push(...pointed.warnings);
  if (pointed.skipped && block.sharedFiles.length === 0)
    report.steps.Point = { status: 'skipped', reason: pointed.skipped };
  else if (pointed.skipped) report.notes.push(`No memory pointer was written: ${pointed.skipped}.`);
  if (block.sharedFiles.length === 0) return;
  const own = report.repositories.find(({ root }) => root === session.project.root);
  if (!own || own.problems.length > 0) {
    report.steps.Point = {
      status: 'skipped',
      reason: 'the shared block is not committed, as the sync did not go through',
    };
    return;
  }
  report.notes.push(...(await unsharedNotes(job, block.sharedFiles)));
  report.shared = await commitSharedFiles(job, block.name, block.sharedFiles);
  if (!report.shared) return;
  redactKnownIn(report.shared.problems, session.known ?? []);
  await readRepositories(job, report.inventory, [report.shared, ...report.repositories]);
}
