import type { Fact, Request } from '../ledger/ledger';
import { placeOf, runOf, type Exchange, type Exchanges } from './exchanges';
import type { Entry, Line } from './line';
import { inline } from './markdown';
import { isSettledByAnswer, REASON, waitedForUser } from './overtaken';
import type { RankedFact } from './ranking';
import { isQuestion, proposesNext } from './reports';

const LESSON_KINDS = new Set<Fact['kind']>(['decision', 'dead-end', 'gotcha']);
const AS_LESSON = { section: 'distillation', group: 'lessons', label: undefined } as const;
const SHORTEST_LESSON = 36;
const DISPUTED = 'Agent, before the user objected';
const YES_OR_NO = /^(?:yes|no)[,. ]/i;

/** What the agent said on requests that are not in hand: in its place in the conversation, or among the findings. */
export function pastLines(facts: RankedFact[], headlines: RankedFact[], exchanges: Exchanges): Line[] {
  const verdicts = new Set<Line>();
  const lineFor = (fact: RankedFact, index: number): Line | undefined => {
    const { setting, disputed } = fact;
    const exchange = exchanges.at(fact.source);
    if (!exchange) return { ...quotationOf(fact), ...AS_LESSON, label: disputed && DISPUTED, chat: disputed };
    const isVerdict = givesVerdict(fact, exchange.request, facts[index - 1]);
    const isOver = exchange.request.status !== 'open';
    if (isOver && exchange !== exchanges.all.at(-1) && waitedForUser(fact)) return undefined;
    if (isOver && setting === 'aside' && !isVerdict && isSettledByAnswer(fact, exchange.request)) return undefined;

    if (headlines.includes(fact)) {
      // Work stays done, so its report fades only so far with age.
      return { ...replyOf(fact, exchange), weight: Math.max(fact.weight * 1.6, 1.5) };
    }
    const line = isVerdict || fact.leans ? leaningReplyOf(fact, exchange) : standingReplyOf(fact, exchange);
    if (isVerdict) verdicts.add(line);
    return line;
  };
  const lines: Line[] = [];
  let previous: Line | undefined;
  for (const [index, fact] of facts.entries()) {
    const line = lineFor(fact, index);
    // "This…" in the middle of a message is understood only after what came before it.
    if (line && fact.leans && previous?.source?.line === fact.source.line)
      line.needs = [...(line.needs ?? []), previous];
    if (line) lines.push(line);
    previous = line;
  }
  const latest = exchanges.all.find(({ isLatest }) => isLatest);
  if (latest) lines.push(...bareOutcomeOf(latest, lines));
  answerQuestions(lines, verdicts, exchanges);
  return lines;
}

/** An answer such as "No findings." holds no fact, yet without it the last request would seem to have none. */
function bareOutcomeOf(exchange: Exchange, lines: Line[]): Line[] {
  const { head, request } = exchange;
  if (!head || !request.outcome || request.acknowledged || lines.some(({ answers }) => answers === head)) return [];
  const { text, source } = request.outcome;
  const quotation = { label: 'Agent', text: inline(text), source, weight: 0 };
  return [{ ...quotation, ...placeOf(exchange), answers: head, needs: [head] }];
}

function replyOf(fact: RankedFact, exchange: Exchange): Line {
  const { request, head, isLatest } = exchange;
  const needs = isLatest && head ? [head] : undefined;
  const line: Line = { ...quotationOf(fact), ...placeOf(exchange), answers: head, needs };
  // Without its request, a reply must not read as the answer to the one above it.
  if (fact.disputed) return { ...line, label: DISPUTED, chat: true };
  // It is told in the present tense, of code that has changed since.
  if (fact.setting === 'aside' && request.worked && request.outcome) {
    return { ...line, label: 'Agent, midway', alone: { label: 'Agent, midway through later work' } };
  }
  return { ...line, label: 'Agent', alone: { label: 'Agent, later' } };
}

/** A reply that is understood only under its request. */
function leaningReplyOf(fact: RankedFact, exchange: Exchange): Line {
  return { ...replyOf(fact, exchange), needs: [exchange.head, exchange.before].filter((it) => !!it) };
}

/** A lesson goes among the findings, unless it is part of a list, or of an answer whose request is shown. */
function standingReplyOf(fact: RankedFact, exchange: Exchange): Line {
  const { kind, disputed, text, setting, lead } = fact;
  const isListed = (!!lead && setting === 'answer') || proposesNext(fact);
  const isLesson = LESSON_KINDS.has(kind) && !/^if\b/i.test(text) && (kind !== 'decision' || REASON.test(text));
  if (!isLesson || disputed || isListed || text.length < SHORTEST_LESSON) return replyOf(fact, exchange);
  if (setting === 'answer' && exchange.isLatest) return replyOf(fact, exchange);
  return setting === 'answer' && exchange.head
    ? { ...replyOf(fact, exchange), alone: AS_LESSON }
    : { ...quotationOf(fact), ...AS_LESSON };
}

export function quotationOf({ lead, text, source, weight }: RankedFact): Entry & { run: string } {
  const own = lead ? text.slice(lead.length + 2) : text;
  return { lead: lead && inline(lead), text: inline(own), run: runOf(source), source, weight };
}

/** True for the opening of the answer to a question, and for a yes or no that came at once. */
function givesVerdict({ source, text }: Fact, request: Request, previous: Fact | undefined): boolean {
  if (!isQuestion(request)) return false;
  const { outcome } = request;
  if (outcome?.source.line === source.line && text.endsWith(outcome.text)) return true;
  return YES_OR_NO.test(text) && (previous?.source.line ?? 0) <= request.source.line;
}

/** A question, or the last request, brings an answer with it: the verdict, unless something else weighs much more. */
function answerQuestions(lines: Line[], verdicts: Set<Line>, exchanges: Exchanges): void {
  const best = new Map<Line, Line>();
  const rank = (line: Line): number => line.weight * (verdicts.has(line) ? (YES_OR_NO.test(line.text) ? 6 : 2) : 1);
  for (const line of lines) {
    const rival = line.answers && best.get(line.answers);
    if (line.answers && (!rival || rank(line) > rank(rival))) best.set(line.answers, line);
  }
  for (const { head, request, isLatest } of exchanges.all) {
    if (!head || !(isQuestion(request) || (isLatest && request.outcome))) continue;
    const answer = best.get(head);
    if (answer) head.needs = [...(head.needs ?? []), answer];
    else head.weight /= 2;
  }
}
