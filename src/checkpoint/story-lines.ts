import type { Ledger } from '../ledger/ledger';
import { claimLines, DONE, LESSONS, PLAN, PROGRESS, PROPOSAL } from './claim-lines';
import { exchangesOf, STORY } from './exchanges';
import type { Line } from './line';
import { rankedFacts } from './ranking';
import { ANSWERS, remarkLines, REMARKS } from './remark-lines';
import { headlinesOf } from './reports';
import { STANDING } from './status-lines';

const GROUPS = [DONE, STORY, REMARKS, ANSWERS, PLAN, PROPOSAL, LESSONS, PROGRESS, STANDING];

/**
 * What was said, in order, so that a quotation keeps its setting and a later one visibly outranks it. `named` says
 * that a named task takes the place of the open request.
 */
export function storyLines(ledger: Ledger, named: boolean): Line[] {
  const facts = rankedFacts(ledger);
  const headlines = headlinesOf(facts, ledger);
  const exchanges = exchangesOf(ledger, facts, headlines);
  const lines = [
    ...exchanges.heads,
    ...remarkLines(ledger, facts, exchanges),
    ...claimLines(ledger, facts, headlines, exchanges, named),
  ];
  const place = ({ source }: Line): number => (source?.session === ledger.session.id ? source.line : 0);
  const order = ({ group = '' }: Line): number => GROUPS.indexOf(group);
  return lines.sort((a, b) => order(a) - order(b) || place(a) - place(b));
}
