// PLACEHOLDER
import type { Ledger } from '../ledger/ledger';
import type { Model } from './model';

/** Undefined when no model is turned on. Half a settings pair throws a `DistillError`. */
export async function modelFor(_session: { ledger: Ledger }, _settings: object): Promise<Model | undefined> {
  return undefined;
}
