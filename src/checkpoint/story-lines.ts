import type { Ledger } from '../ledger/ledger';
import { claimLines } from './claim-lines';
import { exchangesOf } from './exchanges';
import { byAge, type Line } from './line';
import { ageIn, LATEST_REQUESTS, rankedFacts } from './ranking';
import { remarkLines } from './remark-lines';
import { headlinesOf } from './reports';

/** In a story of this many requests, the latest stand apart. */
const LONG_STORY = 10;

/**
 * What was said, in order, so that a quotation keeps its setting and a later one visibly outranks it. `named` says
 * that a named task takes the place of the open request.
 */
export function storyLines(ledger: Ledger, named: boolean): Line[] {
  const facts = rankedFacts(ledger);
  const headlines = headlinesOf(facts, ledger);
  const exchanges = exchangesOf(ledger, facts, headlines);
  const lines = [
    ...exchanges.all.flatMap(({ head }) => head ?? []),
    ...remarkLines(ledger, facts, exchanges, named),
    ...claimLines(ledger, facts, headlines, exchanges, named),
  ];
  setLatestApart(lines, ledger);
  return lines.sort(byAge(ledger));
}

/** The latest requests keep their place in the conversation, with an answer or without. */
function setLatestApart(lines: Line[], ledger: Ledger): void {
  const age = ageIn(ledger);
  for (const line of lines) {
    if (line.group !== 'story' || !line.source || age(line.source) >= LATEST_REQUESTS) continue;
    if (ledger.requests.length >= LONG_STORY) line.group = 'latest';
    if (!line.answers) line.alone = undefined;
  }
}
