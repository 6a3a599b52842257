import type { Fact, Request } from '../ledger/ledger';
import { runOf, type Exchanges } from './exchanges';
import type { Entry, Line } from './line';
import { inline } from './markdown';
import { PASSING_STATE, type RankedFact } from './ranking';
import { isQuestion, looksAhead, proposesNext, reportsWork } from './reports';

const LESSON_KINDS = new Set<Fact['kind']>(['decision', 'dead-end', 'gotcha']);
const SHORTEST_LESSON = 36;
/** This many sentences after a report's headline are taken for its details, whatever they say. */
const NEAR_HEADLINE = 3;
const YES_OR_NO = /^(?:yes|no)[,. ]/i;
const OFFERS = /^if you(?: want|['’]d like| would like)\b/i;
const ON_THE_WAY = /\bI(?:['’]ve| have) got\b|\bI['’](?:ll|m \w+ing)\b/;

/** What the agent said on requests that are not in hand: as work done, in its exchange, or among the findings. */
export function pastLines(facts: RankedFact[], headlines: RankedFact[], exchanges: Exchanges): Line[] {
  const reports = new Map(
    headlines.flatMap((fact) => {
      const at = facts.indexOf(fact);
      return at < 0 ? [] : [[runOf(fact.source), { at, line: headlineOf(fact) }] as const];
    }),
  );
  const verdicts = new Set<Line>();
  const lines = facts.flatMap((fact, index): Line | [] => {
    const { text, setting, kind, disputed, leans } = fact;
    const exchange = exchanges.at(fact.source);
    const isVerdict = !!exchange && givesVerdict(fact, exchange.request, facts[index - 1]);
    const isOver = exchange && exchange.request.status !== 'open';
    if (isOver && exchange !== exchanges.all.at(-1) && OFFERS.test(text)) return [];
    if (isOver && setting === 'aside' && !isVerdict && isOvertaken(fact, exchange.request)) return [];

    const words = quotationOf(fact);
    const alone = {
      section: 'distillation',
      group: disputed ? 'doubted' : proposesNext(fact) ? 'proposed' : 'lessons',
      label: undefined,
    } as const;
    const isLesson = LESSON_KINDS.has(kind) && setting !== 'answer' && text.length >= SHORTEST_LESSON;
    if (isLesson && !isVerdict && !leans) return { ...words, ...alone };

    const report = reports.get(words.run);
    if (index === report?.at) return report.line;
    const isNear = report && index > report.at && index <= report.at + NEAR_HEADLINE;
    if (report && (isNear || fact.lead || reportsWork(fact)) && !looksAhead(fact)) {
      return { ...words, section: 'state', group: 'done', needs: [report.line] };
    }

    if (!exchange?.head) return { ...words, ...alone };
    const { head, before } = exchange;
    const label = disputed ? 'Agent, before the user objected' : 'Agent';
    const line: Line = { ...words, section: 'state', group: 'story', label, answers: head, alone };
    if (isVerdict || leans) line.needs = before ? [head, before] : [head];
    if (isVerdict) verdicts.add(line);
    return line;
  });
  answerQuestions(lines, verdicts, exchanges);
  return lines;
}

export function quotationOf({ lead, text, source, weight }: RankedFact): Entry & { run: string } {
  const own = lead ? text.slice(lead.length + 2) : text;
  return { lead: lead && inline(lead), text: inline(own), run: runOf(source), source, weight };
}

/** Work stays done, so its headline fades only so far with age. */
function headlineOf(fact: RankedFact): Line {
  return { ...quotationOf(fact), section: 'state', group: 'done', weight: Math.max(fact.weight * 1.6, 1.5) };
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
