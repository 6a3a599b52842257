import type { Journal } from '../journal';
import type { Fact } from '../ledger';
import { distinct, itemOf } from './item';

export function factsOf(journal: Journal): Fact[] {
  const answers = new Set(journal.turns.map(({ answer }) => answer?.line));
  const claims = journal.claims.map((claim): Fact => {
    const text = claim.lead ? `${claim.lead}: ${claim.text}` : claim.text;
    const setting = claim.planned ? 'plan' : answers.has(claim.line) ? 'answer' : 'aside';
    const { kind, worth, lead } = claim;
    return { ...itemOf(journal, 'fact', text, claim), kind, by: 'agent', worth, lead, setting };
  });
  const answered = journal.turns
    .filter(({ via }) => via === 'answer')
    .map((turn): Fact => {
      const text = turn.about ? `${turn.about} → ${turn.text}` : turn.text;
      return { ...itemOf(journal, 'fact', text, turn), kind: 'decision', by: 'user', worth: 4 };
    });
  const remarks = journal.statements
    .filter(
      ({ force, about, text }) => force < 1 && !about && text.length > (force > 0 ? 5 : 11) && !text.endsWith(':'),
    )
    .map((it): Fact => ({
      ...itemOf(journal, 'fact', it.text, it),
      kind: 'remark',
      by: 'user',
      worth: 1 + 4 * it.force,
    }));
  return distinct([...claims, ...answered, ...remarks].sort((a, b) => a.source.line - b.source.line));
}
