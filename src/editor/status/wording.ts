import { grouped, plural } from '../../ledger/text';
import type { Status } from '../../sessions/status';
import type { WatchedSession } from '../sessions/watched';

/** The shortest form: the share of the way to the compaction, else the tokens, else nothing. */
export function useOf({ percent, context }: Status): string {
  const about = context.estimated ? '~' : '';
  if (percent !== null) return `${about}${percent}%`;
  return context.used >= 1000 ? `${about}${Math.round(context.used / 1000)}k` : '';
}

/** Sentences that give the figures and say where they came from. */
export function figuresOf({
  agent,
  ledger,
  status,
  skipped,
}: Pick<WatchedSession, 'agent' | 'ledger' | 'status' | 'skipped'>): string[] {
  const { context, percent, basis } = status;
  const source = context.estimated ? 'estimated from the text' : `as ${agent.name} last reported`;
  return [
    context.used > 0 && `${grouped(context.used)} tokens in use, ${source}.`,
    context.compactsAt === null
      ? 'The compaction point is not known. You can set it with distill.context.compactsAt.'
      : `That is ${percent}% of ${grouped(context.compactsAt)}, where it compacts (from ${basis}).`,
    context.window !== null && `The window holds ${grouped(context.window)} tokens.`,
    turnsLeftOf(status),
    ledger.compactions.length > 0 && `${plural(ledger.compactions.length, 'compaction')} so far.`,
    skipped.damaged > 0 && `${plural(skipped.damaged, 'damaged line')} skipped.`,
    `As of turn ${ledger.session.turns}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

export function turnsLeftOf({ turnsLeft }: Status): string | undefined {
  if (turnsLeft === null) return undefined;
  return turnsLeft === 0 ? 'It may compact in the next turn.' : `About ${plural(turnsLeft, 'turn')} left.`;
}
