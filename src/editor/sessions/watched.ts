import type { Location } from '../../agents/agent';
import type { Status } from '../../sessions/status';
import type { OpenSession } from '../../workflows/open';

/** A session as it was last read. A later read gives a new object with the same key. */
export interface WatchedSession extends OpenSession {
  key: string;
  status: Status;
  modifiedAt: number;
  /** It ran in this window's folders, rather than being opened by hand. */
  isLocal: boolean;
}

export function keyOf({ path, key }: Location): string {
  return key === undefined ? path : `${path}#${key}`;
}

export function titleOf({ ledger }: Pick<OpenSession, 'ledger'>): string {
  return ledger.session.title ?? ledger.goal?.text ?? ledger.requests[0]?.text ?? 'New session';
}
