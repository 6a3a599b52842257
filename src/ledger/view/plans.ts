import type { At, Journal } from '../journal';
import type { Plan } from '../ledger';
import { itemOf } from './item';

const ORDERS_IT = /^(?:(?:ok|yes|please)\W+)*(?:implement|carry out|go ahead with) (?:the|this|that|your) plan[.! ]*$/i;

/** The newest plan. Some agents record its approval only as the human's next message. */
export function planOf(journal: Journal): Plan | undefined {
  const plan = journal.plans.at(-1);
  if (!plan) return undefined;
  const approved = plan.approved || isOrdered(plan, journal);
  return { ...itemOf(journal, 'plan', plan.title, plan), approved, steps: plan.steps };
}

/** True for a proposal that gave way to a later plan before the human had ordered it. */
export function isReplaced(proposal: At, journal: Journal): boolean {
  const next = journal.plans.find(({ line }) => line > proposal.line);
  return next !== undefined && !isOrdered(proposal, journal, next.line);
}

function isOrdered(plan: At, { turns }: Journal, before = Infinity): boolean {
  const next = turns.find(({ line }) => line > plan.line);
  return next !== undefined && next.line < before && ORDERS_IT.test(next.text);
}
