import { ownWordsOf } from '../ledger/language/offers';
import { pointsBack } from '../ledger/language/prompt';
import { abridged } from '../ledger/language/sentences';
import type { Fact, Ledger, Request, Source } from '../ledger/ledger';
import { wordsIn } from '../ledger/words';
import { goesOn, isBegun } from './in-hand';
import type { Line } from './line';
import { inline } from './markdown';
import { ageIn, requestWeight } from './ranking';

/** Of a longer request, the rest is offered as remarks. */
export const LONGEST_REQUEST = 380;

export interface Exchange {
  request: Request;
  /** The request's line. An open request and the goal are shown elsewhere, and have none. */
  head?: Line;
  /** The line of the request before, where this one cannot be understood without it. */
  before?: Line;
  /** It is the last one, and the agent has begun nothing since: its answer is where the work stands. */
  isLatest?: boolean;
}

export interface Exchanges {
  all: Exchange[];
  /** The exchange in which something was said, unless that was before its session's first request. */
  at(source: Source): Exchange | undefined;
}

export function exchangesOf(ledger: Ledger, facts: Fact[], headlines: Fact[], named: boolean): Exchanges {
  const latest =
    named || isBegun(ledger) || goesOn(ledger)
      ? undefined
      : ledger.requests.findLast(({ status }) => status !== 'open');
  const reported = new Set<number | undefined>(headlines.map(({ source }) => source.line));
  const age = ageIn(ledger);
  const answered = new Set<string>();
  for (const fact of facts) if (fact.by === 'agent') for (const word of wordsIn(fact)) answered.add(word);
  const all: Exchange[] = [];
  for (const request of ledger.requests) {
    const { source, status, text } = request;
    const leans = pointsBack(text) && mayNeedContext(text);
    const previous = all.at(-1);
    // A bare "what next?" explains nothing.
    const before = leans && previous && wordsIn(previous.request).size >= 3 ? previous.head : undefined;
    const isLatest = request === latest;
    const head: Line = {
      ...placeOf({ isLatest }),
      label: labelOf(request, reported.has(request.outcome?.source.line)),
      text: inline(abridged(text, LONGEST_REQUEST)),
      run: runOf(source),
      source,
      weight: requestWeight(request, age(source), answered),
      needs: before && [before],
      chat: true,
    };
    // A nudge such as "you have not read it" leaves the task to be understood from the request that it broke into.
    if (status === 'open' && previous?.head && wasBrokenOff(previous.request)) previous.head.weight += 4;
    all.push(
      status === 'open' || text === ledger.goal?.text ? { request, isLatest } : { request, head, before, isLatest },
    );
  }
  return {
    all,
    at: (source) => {
      const exchange = all.at(-1 - age(source));
      return exchange?.request.source.session === source.session ? exchange : undefined;
    },
  };
}

export function placeOf({ isLatest }: Partial<Exchange>): Pick<Line, 'section' | 'group'> {
  return isLatest ? { section: 'subtask', group: 'latest' } : { section: 'state', group: 'story' };
}

/** True for a short request that does not quote what it replies to. */
export function mayNeedContext(request: string): boolean {
  return request.length < 100 && ownWordsOf(request) === request;
}

/** An order in the past must not read as still owed. */
function labelOf(request: Request, reported: boolean): string {
  if (wasBrokenOff(request)) return 'User (interrupted)';
  return request.status === 'done' && (request.worked || reported) ? 'User (done)' : 'User';
}

function wasBrokenOff({ status, worked, text }: Request): boolean {
  return status === 'superseded' && (!!worked || /\b(?:(?:can|could) you|please)\b/i.test(text));
}

/** What was said in one message shares a bullet. */
export function runOf({ session, line }: Source): string {
  return `${session} ${line}`;
}
