import type { Fact, Ledger, Request } from '../ledger/ledger';
import { runOf, STORY, type Exchange, type Exchanges } from './exchanges';
import type { Entry, Line } from './line';
import { inline } from './markdown';
import type { RankedFact } from './ranking';
import { isQuestion, looksAhead, proposesNext, stillStands } from './reports';
import { goesOn, lastWords, STANDING } from './status-lines';

export const DONE = 'The agent reported as done';
export const LESSONS = "The agent's decisions and findings";
export const PLAN = 'The approved plan';
export const PROPOSAL = "The agent's plan, with no approval seen";
export const AFTERWARDS = 'What the agent has said since';
export const PROGRESS = "The agent's progress on it";

const LESSON_KINDS = new Set<Fact['kind']>(['decision', 'dead-end', 'gotcha']);
const PASSING_STATE = /\b(?:still|so far|pending|waiting|in progress|remain(?:s|ing)?)\b/i;
/** Below both, a sentence names nothing and reports nothing. */
const FILLER = { worth: 1.4, length: 100 };
const SHORTEST_LESSON = 36;
const AIM = /^(?:goal|aim|objective|purpose)s?: /i;

/** The agent's words: under the open request, as work done, in their past exchange, or among the lessons. */
export function claimLines(
  ledger: Ledger,
  facts: RankedFact[],
  headlines: RankedFact[],
  exchanges: Exchanges,
  named: boolean,
): Line[] {
  const quotedWhole = named ? undefined : lastWords(ledger)?.source;
  const planned = facts.filter(({ setting, source }) => setting === 'plan' && source.line === ledger.plan?.source.line);
  const aim = planned.find(({ text }) => AIM.test(text)) ?? planned[0];
  const firstInHand = facts.find(({ by, source }) => by === 'agent' && exchanges.at(source)?.request.status === 'open');
  const resumedAfter = goesOn(ledger) ? (ledger.requests.at(-1)?.outcome?.source.line ?? 0) : Infinity;
  const reports = new Map(headlines.map((fact) => [runOf(fact.source), { fact, line: headlineOf(fact) }]));
  const proposal = facts.findLast(proposesNext);
  const isProposalOpen = !named && proposal && stillStands(proposal, ledger);

  return facts.flatMap((fact): Line | [] => {
    const { by, text, source, weight, setting, kind, worth, disputed, leans } = fact;
    if (by !== 'agent' || (quotedWhole && runOf(source) === runOf(quotedWhole))) return [];
    const words = quotationOf(fact);
    if (fact === aim) {
      const label = AIM.test(text) ? 'Its aim' : 'It begins';
      return { text: words.text.replace(AIM, ''), source, section: 'goal', label, weight: 14, general: true };
    }
    if (setting === 'plan') {
      const isProposal = !ledger.plan?.approved && planned.includes(fact);
      return { ...words, section: 'distillation', group: isProposal ? PROPOSAL : PLAN };
    }

    const proposes = proposal && proposesNext(fact);
    if (proposes && words.run !== runOf(proposal.source)) words.weight /= 2;
    else if (proposes && isProposalOpen) {
      return { ...words, section: 'subtask', group: STANDING, label: "The agent's last proposal", weight: weight * 2 };
    }

    const exchange = exchanges.at(source);
    const inHand = exchange && (exchange.request.status === 'open' || source.line > resumedAfter);
    if (inHand && !named) {
      if (worth < FILLER.worth && text.length < FILLER.length) return [];
      // The agent's first words on a request often say how it means to go about it.
      const isApproach = fact.announces && source.line === firstInHand?.source.line;
      const group = exchange.request.status === 'open' ? PROGRESS : AFTERWARDS;
      return { ...words, section: 'subtask', group, weight: isApproach ? weight * 4 : weight };
    }
    if (setting === 'aside' && exchange && !inHand && isOvertaken(fact, exchange.request)) return [];
    if (LESSON_KINDS.has(kind) && setting !== 'answer' && !leans && text.length >= SHORTEST_LESSON) {
      return { ...words, section: 'distillation', group: LESSONS };
    }
    const report = reports.get(words.run);
    if (fact === report?.fact) return report.line;
    if (report && !looksAhead(fact)) return { ...words, section: 'state', group: DONE, needs: [report.line] };
    const label = disputed ? 'Agent, before the user objected' : 'Agent';
    return inExchange({ ...words, section: 'state', group: STORY, label }, fact, exchange);
  });
}

function quotationOf({ lead, text, source, weight }: RankedFact): Entry & { run: string } {
  const own = lead ? text.slice(lead.length + 2) : text;
  return { lead: lead && inline(lead), text: inline(own), run: runOf(source), source, weight };
}

/** Work stays done, so its headline fades only so far with age. */
function headlineOf(fact: RankedFact): Line {
  return { ...quotationOf(fact), section: 'state', group: DONE, weight: Math.max(fact.weight * 2, 2) };
}

/** The agent's answer replaces what it announced on its way, and what it said of a passing state or of unfinished code. */
function isOvertaken({ kind, text, worth, announces }: Fact, { worked, status }: Request): boolean {
  if (LESSON_KINDS.has(kind) || kind === 'cause' || kind === 'link') return false;
  return (!!worked && status === 'done') || worth < 2 || !!announces || PASSING_STATE.test(text);
}

/** A question and the opening of its answer are shown together or not at all. */
function inExchange(line: Line, { source, text, leans }: Fact, exchange: Exchange | undefined): Line {
  if (!exchange?.head) return line;
  const { head, before, request } = exchange;
  const { outcome } = request;
  const answers = isQuestion(request) && outcome?.source.line === source.line && text.endsWith(outcome.text);
  line.answers = head;
  if (answers) head.needs = [...(head.needs ?? []), line];
  if (answers || leans) line.needs = before ? [head, before] : [head];
  return line;
}
