import type { At, Journal } from '../journal';
import type { Item } from '../ledger';
import { itemId } from '../text';

export function itemOf(
  { session }: Pick<Journal, 'session'>,
  kind: string,
  text: string,
  { line, time }: At,
  quote: string = text,
): Item {
  return { id: itemId(kind, text), text, source: { agent: session.agent, session: session.id, line, quote, time } };
}

/** One item an id: the newest, at the newest's place. */
export function distinct<Entry extends Item>(items: Entry[]): Entry[] {
  const newest = new Map(items.map((item) => [item.id, item]));
  return items.filter((item) => newest.get(item.id) === item);
}
