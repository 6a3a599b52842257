import type { Happening, TodoStatus } from '../ledger/events';
import { objectsOf, stringOf } from './json';

/** A todo list whose items have a `status` and their words under `field`. Cancelled items are left out. */
export function todosOf(list: unknown, field: string): Happening {
  const items = objectsOf(list).flatMap((item) => {
    const text = stringOf(item[field]);
    return text && item.status !== 'cancelled' ? [{ text, status: todoStatusOf(item.status) }] : [];
  });
  return { kind: 'todos', items };
}

export function todoStatusOf(status: unknown): TodoStatus {
  if (status === 'completed' || status === 'done') return 'done';
  return status === 'in_progress' || status === 'in-progress' ? 'in-progress' : 'pending';
}
