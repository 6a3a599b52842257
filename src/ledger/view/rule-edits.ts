import type { Journal } from '../journal';
import type { Rule, RuleEdits } from '../ledger';
import { itemOf } from './item';

/** The rules with those that the user added by command, and with those that they dropped revoked. */
export function withEdits(rules: Rule[], { added, dropped }: RuleEdits, origin: Pick<Journal, 'session'>): Rule[] {
  const all = new Map(rules.map((rule) => [rule.id, rule]));
  for (const { text, time } of added) {
    const { id, source } = itemOf(origin, 'rule', text, { line: 0, time });
    all.set(id, { id, text, source: { ...source, origin: 'edit' }, scope: 'lasting', status: 'active' });
  }
  return [...all.values()].map((rule) => (dropped.includes(rule.id) ? { ...rule, status: 'revoked' } : rule));
}
