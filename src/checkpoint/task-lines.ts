import type { Ledger } from '../ledger/ledger';
import { clip } from '../ledger/text';
import type { Line } from './line';
import { code, inline } from './markdown';
import { failureText, lastChecks } from './work-lines';

const RULES = "Standing rules, in the user's words";

export function goalLines({ goal, plan }: Ledger): Line[] {
  const lines: Line[] = [];
  if (goal)
    lines.push({
      section: 'goal',
      text: inline(clip(goal.text, 360)),
      source: goal.source,
      weight: 20,
      tier: 1,
      general: true,
    });
  if (plan?.text && plan.text !== goal?.text) {
    const label = plan.approved ? 'Approved plan' : 'Proposed plan, not approved';
    lines.push({ section: 'goal', label, text: inline(plan.text), source: plan.source, weight: 8 });
  }
  return lines;
}

/** Lines from a shared block that the user has not approved are not their rules. */
export function ruleLines({ rules }: Ledger): Line[] {
  return rules
    .filter(({ status, unconfirmed }) => status === 'active' && !unconfirmed)
    .map(({ text, source, scope }) => ({
      section: 'distillation',
      group: RULES,
      label: scope === 'task' ? 'For this task' : undefined,
      text: inline(text),
      source,
      weight: 10,
      tier: 0,
      general: true,
    }));
}

/** What to do now, and how to tell that it is done. A named task takes the place of the session's own. */
export function subtaskLines(ledger: Ledger, task: string | undefined): Line[] {
  const open = ledger.requests.filter(({ status }) => status === 'open').slice(-4);
  const failures = ledger.failures.filter(({ status }) => status === 'open').slice(-4);
  const todos = ledger.todos.filter(({ status }) => status !== 'done');
  const lines: Omit<Line, 'section'>[] = [];
  const first = { weight: 30, tier: 0, general: true };

  if (task) lines.push({ label: 'Do now', text: inline(task), ...first, tier: -1 });
  for (const { text, source } of open) {
    const words = text === ledger.goal?.text && text.length <= 360 && !task ? 'The goal above.' : inline(text);
    if (text === task) continue;
    lines.push(
      task
        ? { label: 'Open in the session', text: words, source, weight: 5 }
        : {
            label: 'Do now',
            lead: words === 'The goal above.' ? undefined : 'the user said',
            text: words,
            source,
            ...first,
            tier: 0.5,
          },
    );
  }
  const last = ledger.requests.at(-1);
  if (!task && open.length === 0 && last?.status === 'done') {
    lines.push({
      text: 'No request is pending: the agent has answered the last one.',
      source: last.outcome?.source,
      ...first,
      tier: 1,
    });
  }
  if (!task && open.length > 0 && ledger.lastSaid && ledger.lastSaid.source.line > (last?.source.line ?? 0)) {
    lines.push({
      label: "The agent's last words",
      text: inline(ledger.lastSaid.text),
      source: ledger.lastSaid.source,
      weight: 12,
      general: true,
    });
  }
  for (const { text, source, status } of todos) {
    const label = status === 'in-progress' ? 'In progress' : 'To do';
    lines.push({ label, text: inline(text), source, run: 'todos', weight: 6, general: !task });
  }
  for (const { text, options, source } of ledger.questions) {
    const listed = options.length > 0 ? ` Options: ${options.map((it) => inline(clip(it, 140))).join('; ')}` : '';
    lines.push({ label: 'Waiting for the user', text: inline(text) + listed, source, weight: 10, general: !task });
  }
  for (const failure of failures) {
    const fresh = failure.source.origin || failure.source.line > (ledger.requests.at(-3)?.source.line ?? 0);
    lines.push({
      label: 'Failed when last run',
      text: failureText(failure),
      source: failure.source,
      weight: fresh ? 14 : 3,
      whole: true,
      general: !!fresh,
    });
  }
  const failing = failures.findLast((it) => it.check);
  const check = failing ?? lastChecks(ledger).findLast(({ text }) => /test|spec|\bcheck/.test(text));
  const asksOnly = !task && open.every(({ text }) => text.includes('?'));
  if (check && !asksOnly && check.text.length <= 140) {
    lines.push({
      label: failing ? 'Done when' : 'Not done unless',
      text: `${code(check.text)} ${failing ? 'passes' : 'still passes'}.`,
      source: check.source,
      weight: 4,
      whole: true,
      general: true,
    });
  }
  return lines.map((line) => ({ ...line, section: 'subtask' }));
}
