import type { Journal } from '../journal';
import type { Ledger } from '../ledger';
import { clip } from '../text';

/** What the status needs, at no cost. */
export function glance({
  session,
  context,
  compactions,
  turns,
}: Journal): Pick<Ledger, 'session' | 'context' | 'compactions'> {
  const marks = [...turns.slice(-10).map(({ usedBefore }) => usedBefore), context?.used].filter(
    (it) => it !== undefined,
  );
  const growth = marks.map((used, index) => used - (marks[index - 1] ?? used)).filter((step) => step > 0);
  const perTurn = growth.length > 0 ? Math.round(growth.reduce((sum, step) => sum + step) / growth.length) : undefined;
  const first = turns.find(({ short }) => !short);
  return {
    session: { ...session, title: session.title ?? (first && clip(first.text, 60)) },
    context: context && { ...context, perTurn },
    compactions,
  };
}
