// What is still in hand and what has been left behind, for checkpoints and blocks alike.
import { announcesWork } from '../ledger/language/claims';
import { lastOfferIn } from '../ledger/language/offers';
import type { Failure, Item, Ledger } from '../ledger/ledger';
import { itemOf } from '../ledger/view/item';
import { lineOf } from './line';

/** True while the agent works on after its answer. One that a job woke only to remark on a result has come to rest. */
export function goesOn(ledger: Ledger): boolean {
  const { requests, lastSaid, session, files, reads, steps = [] } = ledger;
  const answered = requests.at(-1)?.outcome?.source.line ?? Infinity;
  if (!lastSaid || lineOf(lastSaid) <= answered) return false;
  const jobs = jobsInHand(ledger);
  if (session.activity !== 'busy') return jobs.some((it) => lineOf(it) > answered);
  const hasActed = [...files, ...reads, ...steps].some((it) => lineOf(it) >= lineOf(lastSaid));
  return hasActed || jobs.length > 0 || announcesWork(lastSaid.source.quote);
}

/** True once the agent has said or done anything on the open request. */
export function isBegun({ requests, lastSaid, commands, steps, files }: Ledger): boolean {
  const open = requests.find(({ status }) => status === 'open');
  return !!open && [lastSaid, commands.at(-1), steps?.at(-1), files.at(-1)].some((it) => lineOf(it) > lineOf(open));
}

/** The processes and subagents that were started for the last request, and have not been seen to end. */
export function jobsInHand({ requests, processes, subagents }: Ledger): Item[] {
  return [...processes, ...subagents.filter((it) => it.running)].filter((it) => lineOf(it) > lineOf(requests.at(-1)));
}

/** The agent's newest message, where it belongs to work in hand and is short enough to be quoted whole. */
export function lastWords(ledger: Ledger): Item | undefined {
  const { lastSaid, requests, files } = ledger;
  const last = requests.at(-1);
  const isCurrent = (last?.status === 'open' || goesOn(ledger)) && lineOf(lastSaid) > lineOf(last);
  if (!isCurrent || !lastSaid || lastSaid.source.quote.length > 440) return undefined;
  // A step that was announced is long taken once several files have changed.
  const isTaken = lastSaid.text.endsWith(':') && files.filter((it) => lineOf(it) > lineOf(lastSaid)).length > 2;
  return isTaken ? undefined : lastSaid;
}

/** True once three requests have come since an item, in whichever session. */
export function isLeftBehind({ source }: Item, { requests }: Ledger): boolean {
  return !source.origin && source.line < lineOf(requests.at(-3));
}

/** True for a step that was unticked when the agent gave an answer, since agents often finish without ticking. */
export function isPassedOver(todo: Item, ledger: Ledger): boolean {
  const answered = goesOn(ledger) ? ledger.requests.slice(0, -1) : ledger.requests;
  return answered.some(({ outcome }) => lineOf(todo) < lineOf(outcome));
}

/** A check's failure stays current for three requests, and a one-off command's until the agent has spoken again. */
export function isCurrentFailure(failure: Failure, ledger: Ledger): boolean {
  const { source, check } = failure;
  return check ? !isLeftBehind(failure, ledger) : !!source.origin || source.line > lineOf(ledger.lastSaid);
}

/** True once the opening request no longer says what the session is about. */
export function hasMovedOn({ goal, plan, requests }: Ledger): boolean {
  const newest = requests.at(-1);
  if (!goal || !newest || requests.some(({ status, text }) => status === 'open' && text === goal.text)) return false;
  return newest.source.session !== goal.source.session || (requests.length > 3 && goal.text !== plan?.text);
}

/** A recent offer that the user's later messages have passed over, so that it still needs their consent. */
export function standingOffer(ledger: Ledger): Item | undefined {
  const { conversation, requests, files, session, questions, facts } = ledger;
  const offer = questions.length > 0 ? undefined : lastOfferIn(conversation, session.turns - 3);
  if (!offer || lineOf(files.at(-1)) > offer.line || lineOf(requests.at(-1)) < offer.line) return undefined;
  if (facts.some((it) => it.disputed && lineOf(it) === offer.line)) return undefined;
  return itemOf(ledger, 'offer', offer.text, offer);
}
