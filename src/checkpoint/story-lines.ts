import type { Ledger } from '../ledger/ledger';
import { AFTERWARDS, claimLines, DONE, LESSONS, PLAN, PROGRESS, PROPOSAL } from './claim-lines';
import { exchangesOf, LATEST, STORY } from './exchanges';
import type { Line } from './line';
import { ageIn, rankedFacts } from './ranking';
import { ANSWERS, remarkLines, REMARKS } from './remark-lines';
import { headlinesOf } from './reports';
import { STANDING } from './status-lines';

const GROUPS = [DONE, STORY, LATEST, REMARKS, ANSWERS, PLAN, PROPOSAL, LESSONS, PROGRESS, AFTERWARDS, STANDING];
/** In a story of this many requests, the last few stand apart: they hold what is believed now. */
const LONG_STORY = 10;
const LATEST_REQUESTS = 4;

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
  if (ledger.requests.length >= LONG_STORY) setLatestApart(lines, ledger);
  return lines.sort((a, b) => order(a) - order(b) || place(a) - place(b));
}

function setLatestApart(lines: Line[], ledger: Ledger): void {
  const age = ageIn(ledger);
  for (const line of lines) {
    if (line.group === STORY && line.source && age(line.source) < LATEST_REQUESTS) line.group = LATEST;
  }
}
