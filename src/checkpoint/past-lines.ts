import { IF_WANTED } from '../ledger/language/offers';
import type { Fact, Request } from '../ledger/ledger';
import { runOf, type Exchange, type Exchanges } from './exchanges';
import type { Entry, Line } from './line';
import { inline } from './markdown';
import { PASSING_STATE, type RankedFact } from './ranking';
import { isQuestion, ON_THE_WAY, proposesNext } from './reports';

const LESSON_KINDS = new Set<Fact['kind']>(['decision', 'dead-end', 'gotcha']);
const AS_LESSON = { section: 'distillation', group: 'lessons', label: undefined } as const;
const SHORTEST_LESSON = 36;
const DISPUTED = 'Agent, before the user objected';
const YES_OR_NO = /^(?:yes|no)[,. ]/i;

/** What the agent said on requests that are not in hand: in its place in the conversation, or among the findings. */
export function pastLines(facts: RankedFact[], headlines: RankedFact[], exchanges: Exchanges): Line[] {
  const verdicts = new Set<Line>();
  const lines = facts.flatMap((fact, index): Line | [] => {
    const { text, setting, disputed } = fact;
    const exchange = exchanges.at(fact.source);
    if (!exchange) return { ...quotationOf(fact), ...AS_LESSON, label: disputed && DISPUTED, chat: disputed };
    const isVerdict = givesVerdict(fact, exchange.request, facts[index - 1]);
    const isOver = exchange.request.status !== 'open';
    if (isOver && exchange !== exchanges.all.at(-1) && IF_WANTED.test(text)) return [];
    if (isOver && setting === 'aside' && !isVerdict && isOvertaken(fact, exchange.request)) return [];

    if (headlines.includes(fact)) {
      // Work stays done, so its report fades only so far with age.
      return { ...replyOf(fact, exchange), weight: Math.max(fact.weight * 1.6, 1.5) };
    }
    const line = isVerdict || fact.leans ? leaningReplyOf(fact, exchange) : standingReplyOf(fact, exchange);
    if (isVerdict) verdicts.add(line);
    return line;
  });
  answerQuestions(lines, verdicts, exchanges);
  return lines;
}

function replyOf(fact: RankedFact, { head }: Exchange): Line {
  const line: Line = { ...quotationOf(fact), section: 'state', group: 'story', answers: head };
  // Without its request, a reply must not read as the answer to the one above it.
  return fact.disputed
    ? { ...line, label: DISPUTED, chat: true }
    : { ...line, label: 'Agent', alone: { label: 'Agent, later' } };
}

/** A reply that is understood only under its request. */
function leaningReplyOf(fact: RankedFact, exchange: Exchange): Line {
  return { ...replyOf(fact, exchange), needs: [exchange.head, exchange.before].filter((it) => !!it) };
}

/** A lesson goes among the findings, unless it is part of a list, or of an answer whose request is shown. */
function standingReplyOf(fact: RankedFact, exchange: Exchange): Line {
  const { kind, disputed, text, setting, lead } = fact;
  const isListed = (!!lead && setting === 'answer') || proposesNext(fact);
  if (!LESSON_KINDS.has(kind) || disputed || isListed || text.length < SHORTEST_LESSON) return replyOf(fact, exchange);
  return setting === 'answer' && exchange.head
    ? { ...replyOf(fact, exchange), alone: AS_LESSON }
    : { ...quotationOf(fact), ...AS_LESSON };
}

export function quotationOf({ lead, text, source, weight }: RankedFact): Entry & { run: string } {
  const own = lead ? text.slice(lead.length + 2) : text;
  return { lead: lead && inline(lead), text: inline(own), run: runOf(source), source, weight };
}

/** The agent's answer replaces what it announced on its way, and what it said of a passing state or of unfinished code. */
function isOvertaken({ kind, text, worth, announces }: Fact, { worked, status }: Request): boolean {
  if (LESSON_KINDS.has(kind) || kind === 'cause' || kind === 'link') return false;
  if ((worked && status === 'done') || worth < 2 || announces) return true;
  return PASSING_STATE.test(text) || ON_THE_WAY.test(text);
}

/** True for the opening of the answer to a question, and for a yes or no that came at once. */
function givesVerdict({ source, text }: Fact, request: Request, previous: Fact | undefined): boolean {
  if (!isQuestion(request)) return false;
  const { outcome } = request;
  if (outcome?.source.line === source.line && text.endsWith(outcome.text)) return true;
  return YES_OR_NO.test(text) && (previous?.source.line ?? 0) <= request.source.line;
}

/** A question brings an answer with it: the agent's verdict, unless something else that it said weighs much more. */
function answerQuestions(lines: Line[], verdicts: Set<Line>, exchanges: Exchanges): void {
  const best = new Map<Line, Line>();
  const rank = (line: Line): number => line.weight * (verdicts.has(line) ? (YES_OR_NO.test(line.text) ? 6 : 2) : 1);
  for (const line of lines) {
    const rival = line.answers && best.get(line.answers);
    if (line.answers && (!rival || rank(line) > rank(rival))) best.set(line.answers, line);
  }
  for (const { head, request } of exchanges.all) {
    if (!head || !isQuestion(request)) continue;
    const answer = best.get(head);
    if (answer) head.needs = [...(head.needs ?? []), answer];
    else head.weight /= 2;
  }
}
