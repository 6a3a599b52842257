import type { Ledger } from '../ledger/ledger';
import { AFTERWARDS, claimLines, PLAN, PROGRESS, PROPOSAL } from './claim-lines';
import { exchangesOf, LATEST, STORY } from './exchanges';
import { byAge, type Line } from './line';
import { DONE, DOUBTED, LESSONS } from './past-lines';
import { ageIn, LATEST_REQUESTS, rankedFacts } from './ranking';
import { ANSWERS, remarkLines, REMARKS } from './remark-lines';
import { headlinesOf } from './reports';
import { STANDING } from './status-lines';

const GROUPS = [
  DONE,
  STORY,
  LATEST,
  REMARKS,
  ANSWERS,
  PLAN,
  PROPOSAL,
  LESSONS,
  DOUBTED,
  PROGRESS,
  AFTERWARDS,
  STANDING,
];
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
    ...remarkLines(ledger, facts, exchanges),
    ...claimLines(ledger, facts, headlines, exchanges, named),
  ];
  const olderFirst = byAge(ledger);
  const order = ({ group = '' }: Line): number => GROUPS.indexOf(group);
  setLatestApart(lines, ledger);
  return lines.sort((a, b) => order(a) - order(b) || olderFirst(a, b));
}

/** The latest requests keep their place in the conversation, with an answer or without. */
function setLatestApart(lines: Line[], ledger: Ledger): void {
  const age = ageIn(ledger);
  for (const line of lines) {
    if (line.group !== STORY || !line.source || age(line.source) >= LATEST_REQUESTS) continue;
    if (ledger.requests.length >= LONG_STORY) line.group = LATEST;
    if (!line.answers) line.alone = undefined;
  }
}
