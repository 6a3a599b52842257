import type { Item, Ledger } from '../ledger/ledger';
import { clip } from '../ledger/text';
import { pathWithin } from '../ledger/paths';
import type { Line } from './line';
import { code, inline } from './markdown';
import { failureText, lastChecks } from './work-lines';

type Step = Omit<Line, 'section'>;

const RULES = "Standing rules, in the user's words";
const STATUS = 'Where it stands';

export function goalLines({ goal, plan, requests }: Ledger): Line[] {
  const lines: Line[] = [];
  if (goal) {
    const hasMovedOn = requests.length > 3 && goal.text !== plan?.text;
    lines.push({
      section: 'goal',
      role: 'goal',
      label: hasMovedOn ? 'The session began with' : undefined,
      text: inline(clip(goal.text, 420)),
      source: goal.source,
      weight: 20,
      tier: 1,
      general: true,
    });
  }
  if (plan?.text && plan.text !== goal?.text) {
    const label = plan.approved ? 'Approved plan' : 'Proposed plan, not approved';
    lines.push({ section: 'goal', label, text: inline(plan.text), run: 'plan', source: plan.source, weight: 8 });
  }
  return lines;
}

/** Lines from a shared block that the user has not approved are not their rules. */
export function ruleLines({ rules }: Ledger): Line[] {
  return rules
    .filter(({ status, unconfirmed }) => status === 'active' && !unconfirmed)
    .map(({ text, source, scope }) => ({
      section: 'distillation',
      role: 'rule',
      group: RULES,
      label: scope === 'task' ? 'For this task' : undefined,
      text: inline(text),
      source,
      weight: 10,
      tier: 0,
      general: true,
    }));
}

/** What to do now. A named task takes the place of the session's own. */
export function taskLines(ledger: Ledger, task: string | undefined): Line[] {
  const open = ledger.requests.filter(({ status, text }) => status === 'open' && text !== task).slice(-4);
  const first = { section: 'subtask', role: 'task', weight: 30, general: true } as const;
  if (task) {
    return [
      { ...first, label: 'Do now', text: inline(task), tier: -1 },
      ...open.map(({ text, source }): Line => ({
        section: 'subtask',
        label: 'Open in the session',
        text: inline(text),
        source,
        weight: 5,
      })),
    ];
  }
  const last = ledger.requests.at(-1);
  if (open.length === 0 && last?.status === 'done') {
    const text = goesOn(ledger)
      ? 'The agent answered the last request, and has gone on with it since.'
      : 'No request is pending: the agent has answered the last one.';
    return [{ ...first, text, source: last.outcome?.source, tier: 1 }];
  }
  const begun = [ledger.lastSaid, ...ledger.commands, ...ledger.files].some(
    (it) => it && it.source.line > (open[0]?.source.line ?? 0),
  );
  return open.map(({ text, source }, index) => {
    const isGoal = text === ledger.goal?.text && text.length <= 420;
    const lead = index > 0 ? 'the user added' : begun ? 'finish what the user asked' : "answer the user's last message";
    return {
      ...first,
      label: 'Do now',
      lead: isGoal ? undefined : lead,
      text: isGoal ? 'The goal above.' : inline(text),
      source,
      tier: 0.5,
    };
  });
}

/** True while the agent works on after its answer, as it does when a background job wakes it. */
export function goesOn({ requests, lastSaid }: Ledger): boolean {
  const outcome = requests.at(-1)?.outcome;
  return !!outcome && !!lastSaid && lastSaid.source.line > outcome.source.line;
}

/** The agent's newest message, where it belongs to work in hand and is short enough to be quoted whole. */
export function lastWords(ledger: Ledger): Item | undefined {
  const { lastSaid, requests } = ledger;
  const last = requests.at(-1);
  const isCurrent =
    last && (last.status === 'open' || goesOn(ledger)) && lastSaid && lastSaid.source.line > last.source.line;
  return isCurrent && lastSaid.source.quote.length <= 440 ? lastSaid : undefined;
}

/** How far the work has come, what stands in its way, and how to tell that it is done. */
export function statusLines(ledger: Ledger, named: boolean): Line[] {
  const said = named ? undefined : lastWords(ledger);
  const steps: Step[] = [
    ...(said
      ? [{ label: "The agent's last words", text: inline(said.text), source: said.source, weight: 12, general: true }]
      : []),
    ...(named ? [] : [...lastSteps(ledger), ...uncheckedEdits(ledger)]),
    ...ledger.todos
      .filter(({ status }) => status !== 'done')
      .map(({ text, source, status }) => ({
        label: status === 'in-progress' ? 'In progress' : 'To do',
        text: inline(text),
        source,
        run: 'todos',
        weight: 6,
        general: !named,
      })),
    ...ledger.questions.map(({ text, options, source }) => {
      const listed = options.length > 0 ? ` Options: ${options.map((it) => inline(clip(it, 140))).join('; ')}` : '';
      return { label: 'Waiting for the user', text: inline(text) + listed, source, weight: 10, general: !named };
    }),
    ...checkSteps(ledger, named),
  ];
  return steps.map((step) => ({ ...step, section: 'subtask', group: STATUS }));
}

/** The commands that the agent has run since it last spoke. */
function lastSteps(ledger: Ledger): Step[] {
  const since = Math.max(ledger.lastSaid?.source.line ?? 0, ledger.files.at(-1)?.source.line ?? 0);
  const failed = new Set(ledger.failures.map(({ source }) => source.line));
  const steps = (ledger.steps ?? []).filter(
    ({ source, check }) => source.line > since && !check && !failed.has(source.line),
  );
  return steps.map(({ text, source }, index) => ({
    label: 'Last ran',
    text: code(clip(text, 160)),
    run: 'steps',
    joint: ', ',
    source,
    weight: index === steps.length - 1 ? 5 : 1.5,
  }));
}

/** The newest edits, where no check or no commit of the session has followed them. */
function uncheckedEdits({ files, commands, commits, session, requests }: Ledger): Step[] {
  const own = ({ source }: Item): boolean => source.session === session.id && !source.origin;
  const lineOf = (item: Item | undefined): number => item?.source.line ?? 0;
  const checked = lineOf(commands.findLast((it) => it.check && own(it)));
  const committed = lineOf(commits.findLast(own));
  const recent = files.filter(
    (it) => own(it) && pathWithin(it.text, session.cwd) && lineOf(it) > Math.max(committed, lineOf(requests.at(-2))),
  );
  const last = recent.at(-1);
  if (!last) return [];
  const unchecked = recent.filter((it) => lineOf(it) > checked);
  const names = (unchecked.length > 0 ? unchecked : recent)
    .slice(-3)
    .map(({ text }) => code(text.replace(/.*[\\/]/, '')));
  const since = unchecked.length > 0 ? 'No test, build or lint run, and no commit,' : 'No commit';
  return [
    {
      label: 'Last edited',
      text: `${names.join(', ')}. ${since} has been seen since.`,
      source: last.source,
      weight: 8,
      whole: true,
      general: true,
    },
  ];
}

function checkSteps(ledger: Ledger, named: boolean): Step[] {
  const failures = ledger.failures.filter(({ status }) => status === 'open').slice(-4);
  const steps = failures.map((failure): Step => {
    const { source } = failure;
    // The agent has dealt with a one-off command's failure once it has spoken again.
    const since = failure.check ? ledger.requests.at(-3) : ledger.lastSaid;
    const fresh = !!source.origin || source.line > (since?.source.line ?? 0);
    const text = failureText(failure);
    return {
      role: 'failure',
      label: 'Failed when last run',
      text,
      source,
      weight: fresh ? 14 : 1.5,
      whole: true,
      general: fresh,
    };
  });
  const failing = failures.findLast((it) => it.check);
  const check = failing ?? lastChecks(ledger).findLast(({ text }) => /test|spec|\bcheck/.test(text));
  const asksOnly = !named && ledger.requests.every(({ status, text }) => status !== 'open' || text.includes('?'));
  if (!check || asksOnly || check.text.length > 140) return steps;
  const text = `${code(check.text)} ${failing ? 'passes' : 'still passes'}.`;
  return [
    ...steps,
    {
      label: failing ? 'Done when' : 'Not done unless',
      text,
      source: check.source,
      weight: 4,
      whole: true,
      general: true,
    },
  ];
}
