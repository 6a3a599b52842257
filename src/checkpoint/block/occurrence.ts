import type { Failure, Item, Subagent } from '../../ledger/ledger';
import { itemId } from '../../ledger/text';
import { citedLine } from '../timeline';

/** An id follows an item's words, and the same words, such as "commit", can be asked, delegated or run many times. */
export function recurs(id: string): boolean {
  return /^(?:request|subagent|process|failure)-/.test(id);
}

/** What tells an item that recurs from others with its id, in this session and in those that inherit it. */
export function occurrenceOf(
  item: Item & Partial<Pick<Failure, 'error'> & Pick<Subagent, 'findings'>>,
): string | undefined {
  const { id, source, error, findings } = item;
  if (!recurs(id)) return undefined;
  // A command that fails again in the same way is no news.
  if (error !== undefined) return itemId('error', error);
  // One record can hold the reports of several subagents.
  return `${source.session}:${citedLine(source)}${findings ? itemId('', findings) : ''}`;
}
