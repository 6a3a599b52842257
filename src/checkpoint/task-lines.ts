import { asReplyTo } from '../ledger/language/offers';
import { abridged } from '../ledger/language/sentences';
import type { Ledger, Request } from '../ledger/ledger';
import { clip, oneLine } from '../ledger/text';
import { wordsIn } from '../ledger/words';
import { LONGEST_REQUEST, mayNeedContext } from './exchanges';
import { goesOn, hasMovedOn, isBegun, jobsInHand } from './in-hand';
import { lineOf, type Line } from './line';
import { inline } from './markdown';

/** A request that is this much shorter than its message has lost only list marks and the like. */
const SLIGHT_CUT = 40;

export function goalLines(ledger: Ledger, named: boolean): Line[] {
  const { goal, plan, requests } = ledger;
  const lines: Line[] = [];
  const now = requests.find(({ status }) => status === 'open');
  if (goal) {
    if (hasMovedOn(ledger) && now && !named && wordsIn(now).size >= 3) {
      const text = inline(clip(now.text, 150));
      lines.push({
        section: 'goal',
        label: 'Now asked',
        text,
        source: now.source,
        weight: 1,
        whole: true,
      });
    }
    lines.push({
      section: 'goal',
      role: 'goal',
      label: hasMovedOn(ledger) ? `The ${lineOf(goal) < 0 ? 'work' : 'session'} began with` : undefined,
      text: inline(abridged(goal.text, LONGEST_REQUEST)),
      source: goal.source,
      weight: 20,
      tier: 1,
      general: true,
    });
  }
  if (plan?.text && plan.text !== goal?.text) {
    // Some agents record no approval, and go on when the user says so.
    const isFollowed = requests.some((it) => it.worked && lineOf(it) > lineOf(plan));
    const label = plan.approved ? 'Approved plan' : isFollowed ? 'Plan' : 'Proposed plan, no approval seen';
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
      role: 'rule',
      group: 'rules',
      label: scope === 'task' ? 'For this task' : undefined,
      text: inline(text),
      source,
      weight: 10,
      tier: 0,
      general: true,
    }));
}

/** What to do now. A named task takes the place of the session's own. */
export function taskLines(ledger: Ledger, task: string | undefined, bytes: number): Line[] {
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
    const lead = 'pick up from "Where it stands". The agent has kept working since it answered this';
    return goesOn(ledger)
      ? [{ ...first, label: 'Do now', lead, text: inline(abridged(last.text, 200)), source: last.source, tier: 1 }]
      : [{ ...first, text: `No request is pending: ${restOf(ledger, last)}.`, source: last.outcome?.source, tier: 1 }];
  }
  const begun = isBegun(ledger);
  const planned = ledger.plan?.approved && lineOf(ledger.plan) > lineOf(open[0]);
  const aim = planned ? aimOfPlan(ledger) : begun ? 'finish what the user asked' : "act on the user's last message";
  return open.map((request, index) => {
    const line = { ...first, label: 'Do now', source: request.source, tier: 0.5 };
    if (request.text === ledger.goal?.text && request.text.length <= LONGEST_REQUEST) {
      return { ...line, text: planned ? `${aim}.` : 'the goal above.' };
    }
    const lead = index > 0 ? 'the user added' : planned ? `${aim}. The user asked` : aim;
    const text = inline(wholeOf(request, ledger, bytes / open.length));
    const referent = index > 0 || begun ? undefined : referentOf(request, ledger);
    return { ...line, lead, text: referent ? asReplyTo(text, inline(abridged(referent, 200))) : text };
  });
}

/** An agent that has spoken since its answer may be waiting for something other than the user. */
function restOf(ledger: Ledger, { outcome }: Request): string {
  const answered = 'the agent has answered the last one';
  if (jobsInHand(ledger).length > 0) return `${answered}, but what it started for that may still be running`;
  return lineOf(ledger.lastSaid) > lineOf(outcome) ? answered : "the next move is the user's";
}

function aimOfPlan(ledger: Ledger): string {
  const isEdited = lineOf(ledger.files.at(-1)) > lineOf(ledger.plan);
  return isEdited ? 'finish the approved plan, whose edits have begun' : 'carry out the approved plan';
}

/** A short message such as "that was long ago" cannot be answered without the words that it follows. */
function referentOf({ text }: Request, { requests }: Ledger): string | undefined {
  return mayNeedContext(text) && /^(?:that|this|it)\b/i.test(text) ? requests.at(-2)?.outcome?.text : undefined;
}

/** Of the newest request, as much of the user's own message as the budget has room for. */
function wholeOf({ text, source }: Request, { conversation, rules }: Ledger, bytes: number): string {
  const whole = oneLine(conversation.find(({ line }) => line === source.line)?.text ?? '');
  const hasDeadRule = rules.some((it) => it.status !== 'active' && it.source.line === source.line);
  if (whole.length <= text.length + SLIGHT_CUT || hasDeadRule) return text;
  return whole.length <= bytes / 7 ? whole : text.includes('…') ? text : `${text} …`;
}
