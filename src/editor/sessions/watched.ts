import type { Location } from '../../agents/agent';
import type { Marks } from '../../ledger/view/marks';
import type { Status } from '../../sessions/status';
import type { Glimpse } from '../../workflows/glance';

/** A session as it was last read. A later read gives a new object with the same key. */
export interface WatchedSession extends Glimpse {
  key: string;
  address: Address;
  marks: Marks;
  status: Status;
  modifiedAt: number;
  /** It ran in this window's folders, rather than being opened by hand. */
  isLocal: boolean;
}

/** What the worker needs to open a session. `cwd` stands in for its folder where the transcript names none. */
export interface Address {
  location: Location;
  cwd: string;
}

export function keyOf({ path, key }: Location): string {
  return key === undefined ? path : `${path}#${key}`;
}

export function titleOf({ ledger }: Pick<Glimpse, 'ledger'>): string {
  return ledger.session.title ?? 'New session';
}
