import type { Agent } from '../agents/agent';
import type { Activity } from '../ledger/events';
import type { Ledger } from '../ledger/ledger';
import type { Settings } from '../store/settings';

export type Level = 'ok' | 'warn' | 'urgent';

/** How near a session is to its compaction. A figure that is not known is null. */
export interface Status {
  agent: string;
  session: string;
  title?: string;
  activity: Activity;
  context: { used: number; window: number | null; compactsAt: number | null; estimated: boolean };
  level: Level;
  /** Of the way to the compaction, rounded down. It can pass 100. */
  percent: number | null;
  /** Where the compaction point comes from, as a phrase. */
  basis: string | null;
  turnsLeft: number | null;
}

export function statusOf(
  { agent, ledger }: { agent: Agent; ledger: Pick<Ledger, 'session' | 'context' | 'compactions'> },
  settings: Pick<Settings, 'context.warnAt' | 'context.urgentAt' | 'context.compactsAt'>,
): Status {
  const { session, context = { used: 0, estimated: true }, compactions } = ledger;
  const { used, estimated, perTurn } = context;
  const own = agent.compactionPoint(session, context, compactions);
  const override = settings['context.compactsAt'];
  const point = override > 0 ? { tokens: override, basis: 'the setting distill.context.compactsAt' } : own;
  const compactsAt = point && point.tokens > 0 ? point.tokens : null;
  const hasReached = (percent: number): boolean => compactsAt !== null && used * 100 >= compactsAt * percent;
  const warning = hasReached(settings['context.warnAt']) ? 'warn' : 'ok';
  return {
    agent: agent.id,
    session: session.id,
    title: session.title,
    activity: session.activity,
    context: { used, window: context.window ?? own?.window ?? null, compactsAt, estimated },
    level: hasReached(settings['context.urgentAt']) ? 'urgent' : warning,
    percent: compactsAt && Math.floor((used * 100) / compactsAt),
    basis: point?.basis ?? null,
    turnsLeft: compactsAt && perTurn && perTurn > 0 ? Math.max(0, Math.floor((compactsAt - used) / perTurn)) : null,
  };
}
