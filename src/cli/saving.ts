import { agents } from '../agents/list';
import { shellWord } from '../connection/launcher';
import { DistillError } from '../errors';
import type { Choice } from '../git/plan';
import { previewText, type Preview } from '../git/preview';
import { redact } from '../secrets/redact';
import { loadSettings } from '../store/settings';
import { saveSession } from '../workflows/save';
import { dryRun, forgetPlan, isUnanswered, pendingPlan } from '../workflows/save/dry-run';
import type { Consent, SaveJob } from '../workflows/save/job';
import { reportText } from '../workflows/save/report-text';
import { canAsk, confirm } from './ask';
import type { Call, Command, Option, Result } from './command';
import { sessionOf, sessionOptions } from './session-options';

const OPTIONS: Record<string, Option> = {
  ...sessionOptions,
  name: { type: 'string', value: 'NAME', help: 'The workstream, or entry/workstream.' },
  note: { type: 'string', help: 'Leads the Next Task Context.' },
  message: { type: 'string', help: 'The commit message, in place of a drafted one.' },
  commit: { type: 'boolean', help: 'Commit without asking, and do not push.' },
  push: { type: 'boolean', help: 'Commit and push without asking.' },
  'no-push': { type: 'boolean', help: 'Offer a commit, but no push.' },
  yes: {
    type: 'boolean',
    help: 'Agree to what is offered: for wrap-up a commit and a push, for save distill.save.sync.',
  },
  'dry-run': { type: 'boolean', help: "Print the sync's preview and its id, and change nothing." },
  plan: { type: 'string', value: 'ID', help: 'Apply the plan that --dry-run printed, once the person has agreed.' },
};

/** What the flags of `save` or `wrap-up` ask for. */
interface Wish {
  kind: SaveJob['kind'];
  /** Absent where no flag says. */
  sync?: SaveJob['sync'];
  hasConsent: boolean;
  message?: string;
}

/** `save` and `wrap-up` take the same flags. */
export function savingCommand(kind: SaveJob['kind']): Command {
  return {
    usage:
      '[SESSION] [--name NAME] [--note TEXT] [--message TEXT] [--commit | --push | --no-push] [--yes] [--dry-run] [--plan ID]',
    options: OPTIONS,
    run: (call) => runSaving(call, wishOf(call, kind)),
  };
}

function wishOf(call: Call, kind: SaveJob['kind']): Wish {
  const message = call.text('message');
  if (message?.trim() === '') throw new DistillError('usage', '--message takes the words of a commit message.');
  const commitsOnly = ['commit', 'no-push'].find((flag) => call.flag(flag));
  if (commitsOnly && call.flag('push')) throw new DistillError('usage', `Give --${commitsOnly} or --push, not both.`);
  const sync = commitsOnly ? 'commit' : call.flag('push') ? 'push' : undefined;
  return { kind, sync, message, hasConsent: ['yes', 'commit', 'push'].some((flag) => call.flag(flag)) };
}

async function runSaving(call: Call, wish: Wish): Promise<Result> {
  const id = call.text('plan');
  if (call.words[0] !== undefined) {
    throw new DistillError('usage', `\`distill ${wish.kind}\` takes no "${call.words[0]}"; give a name with --name.`);
  }
  if (id !== undefined && call.flag('dry-run')) throw new DistillError('usage', 'Give --dry-run or --plan, not both.');
  const session = await sessionOf(call);
  const settings = await loadSettings(session.project);
  const isFromAgent = agents.some((agent) => agent.caller?.(process.env));
  const stopping = new AbortController();
  const job: SaveJob = {
    kind: wish.kind,
    session,
    settings,
    sync: wish.sync ?? (wish.kind === 'wrap-up' ? 'push' : settings['save.sync']),
    consent: consentOf(call, wish, isFromAgent),
    name: call.text('name'),
    note: call.text('note'),
    message: wish.message,
    signal: stopping.signal,
    progress: (message) => process.stderr.isTTY && call.say(`${message}…`),
  };
  if (call.flag('dry-run')) return preview(job, call);
  if (id !== undefined) await takePlan(job, wish, id, isFromAgent);
  stopOnInterruption(stopping);
  const report = await saveSession(job);
  return { text: reportText(report), json: report, failed: report.failed };
}

/** The first interruption stops the sync and lets the block be saved; a later one ends the process. */
function stopOnInterruption(stopping: AbortController): void {
  let mayExit = false;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      if (mayExit) process.exit(1);
      stopping.abort();
      // The library that writes files atomically raises the signal again at once, which is not the user's second.
      setTimeout(() => (mayExit = true), 2000).unref();
    });
  }
}

function consentOf(call: Call, { kind, hasConsent }: Wish, isFromAgent: boolean): Consent {
  if (isFromAgent) {
    const reason = `An agent cannot consent to a sync: show the person \`distill ${kind} --dry-run\`, and pass its id to --plan once they agree.`;
    return { kind: 'none', reason, wasMeant: hasConsent };
  }
  if (hasConsent) return { kind: 'given' };
  if (canAsk()) {
    return { kind: 'ask', ask: (shown, isAgain) => askAtTerminal(call, shown, isAgain) };
  }
  const flags = kind === 'save' ? '--commit or --push' : '--yes';
  return {
    kind: 'none',
    reason: `There is no terminal to ask at, so git was left alone; ${flags} gives consent.`,
    wasMeant: false,
  };
}

async function askAtTerminal(call: Call, shown: Preview, isAgain: boolean): Promise<Choice[] | undefined> {
  call.say(`\n${isAgain ? 'The tree changed after the preview.\n\n' : ''}${previewText(shown)}\n`);
  return (await confirm('Go ahead with what is ticked?')) ? shown.repositories.map(({ choice }) => choice) : undefined;
}

async function preview(job: SaveJob, call: Call): Promise<Result> {
  const { id, preview, failed } = await dryRun(job);
  const unplanned = failed.map(({ root, problems, notes }) => ({ root, blocked: problems[0]?.message ?? notes[0] }));
  const repositories = preview.repositories.map(({ plan: { state, files, push, gate, blocked }, choice }) => ({
    root: state.root,
    branch: state.branch,
    blocked,
    indexLags: state.indexLags,
    gate: redact(gate),
    message: choice.message,
    files: files.map(({ path, kind, touched, hold }) => ({ path, kind, touched, ticked: !hold, reason: hold?.reason })),
    push: push && { ...push.target, ticked: choice.push, reason: push.hold?.reason, earlier: state.unpushed },
  }));
  const named = Object.keys(sessionOptions).flatMap((flag) => {
    const value = call.text(flag);
    return value === undefined ? [] : ` --${flag} ${shellWord(value)}`;
  });
  const parts = [
    job.sync === 'none' ? 'distill.save.sync is none, so git is left alone.' : previewText(preview),
    ...unplanned.map(({ root, blocked }) => `${root}\n  ${blocked}`),
    `Plan ${id}. Nothing has changed yet. Once the person has seen this and agreed, run:\n  distill ${job.kind} --plan ${id}${named.join('')}`,
  ];
  return { text: parts.filter(Boolean).join('\n\n'), json: { id, repositories: [...repositories, ...unplanned] } };
}

async function takePlan(job: SaveJob, wish: Wish, id: string, isFromAgent: boolean): Promise<void> {
  const plan = await pendingPlan(job.session, job.kind, id);
  if (
    (wish.sync && wish.sync !== plan.sync) ||
    (wish.message && redact(wish.message, job.session.known) !== plan.message)
  ) {
    throw new DistillError('usage', `Plan ${id} was previewed with other options; leave them out, or make a new plan.`);
  }
  if (isFromAgent && isUnanswered(job.session, plan)) {
    throw new DistillError(
      'conflict',
      `The person has not answered since plan ${id} was made; show them its preview and wait.`,
    );
  }
  job.consent = { kind: 'plan', fingerprint: plan.fingerprint, choices: plan.choices };
  job.sync = plan.sync;
  job.name ??= plan.name;
  job.note ??= plan.note;
  await forgetPlan(job.session);
}
