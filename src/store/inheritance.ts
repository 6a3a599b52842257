// PLACEHOLDER
import type { Inheritance, Ledger } from '../ledger/ledger';
import type { Project } from './project';

/** What the block that seeded this session hands on. Only `session` and `seeds` are read. */
export function inheritanceFor(
  _ledger: Pick<Ledger, 'session' | 'seeds'>,
  _project: Project,
): Promise<Inheritance | undefined> {
  return Promise.resolve(undefined);
}
