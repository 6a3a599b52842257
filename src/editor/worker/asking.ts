import { AsyncLocalStorage } from 'node:async_hooks';

/** How work asks for consent: `not` at all, or `waiting` for each answer. Other work asks and goes on. */
export const asking = new AsyncLocalStorage<'not' | 'waiting'>();
