import type { Ledger } from '../ledger/ledger';
import { claimLines } from './claim-lines';
import { exchangesOf } from './exchanges';
import { byAge, type Line } from './line';
import { rankedFacts } from './ranking';
import { remarkLines } from './remark-lines';
import { headlinesOf } from './reports';

/**
 * What was said, in order, so that a quotation keeps its setting and a later one visibly outranks it. `named` says
 * that a named task takes the place of the open request.
 */
export function storyLines(ledger: Ledger, named: boolean): Line[] {
  const facts = rankedFacts(ledger);
  const headlines = headlinesOf(facts, ledger);
  const exchanges = exchangesOf(ledger, facts, headlines, named);
  const lines = [
    ...exchanges.all.flatMap(({ head }) => head ?? []),
    ...remarkLines(ledger, facts, exchanges, named),
    ...claimLines(ledger, facts, headlines, exchanges, named),
  ];
  return lines.sort(byAge);
}
