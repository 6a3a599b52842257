import type { Ledger } from '../ledger/ledger';
import { placeOf, runOf, type Exchanges } from './exchanges';
import { isBegun, lastWords, standingOffer } from './in-hand';
import { lineOf, type Line } from './line';
import { outlastsPlan, replacedAmong, toldOfFixedFailure } from './overtaken';
import { pastLines, quotationOf } from './past-lines';
import type { RankedFact } from './ranking';
import { isOfTheMoment, openDiagnosis, proposesNext, stillStands } from './reports';

/** Below both, a sentence names nothing and reports nothing. */
const FILLER = { worth: 1.4, length: 100 };
/** What the agent said it was doing holds for this many messages. */
const RECENT_MESSAGES = 3;
const AIM = /^(?:goal|aim|objective|purpose)s?: /i;

/** The agent's words: those that bear on the work in hand, and then those of the past. */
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
  const isPlanOver = headlines.some(({ source }) => source.line > lineOf(ledger.plan));
  const planGroup = !ledger.plan?.approved ? 'proposal' : isPlanOver ? 'finishedPlan' : 'plan';
  const firstInHand = facts.find(({ by, source }) => by === 'agent' && exchanges.at(source)?.request.status === 'open');
  const resumedAfter = ledger.requests.at(-1)?.outcome?.source.line ?? Infinity;
  const proposal = facts.findLast(proposesNext);
  const isProposalOpen = !named && proposal && stillStands(proposal, ledger);
  const replaced = replacedAmong(facts);
  const diagnosis = named ? undefined : openDiagnosis(facts, headlines, ledger);

  const recentFrom = [...new Set(facts.map(({ source }) => source.line))].at(-RECENT_MESSAGES) ?? 0;

  const past: RankedFact[] = [];
  const lines = facts.flatMap((fact, index): Line | [] => {
    const { by, text, source, weight, setting, worth } = fact;
    if (by !== 'agent' || (quotedWhole && runOf(source) === runOf(quotedWhole))) return [];
    if (fact === aim) {
      const label = AIM.test(text) ? "The plan's aim" : 'The plan begins';
      return {
        text: quotationOf(fact).text.replace(AIM, ''),
        source,
        section: 'goal',
        label,
        weight: 14,
        general: true,
      };
    }
    if (setting === 'plan') {
      const group = planned.includes(fact) ? planGroup : 'earlierPlan';
      const isOver = group === 'earlierPlan' || group === 'finishedPlan';
      const opens = facts[index - 1]?.source.line !== source.line;
      return isOver && !opens && !outlastsPlan(fact)
        ? []
        : { ...quotationOf(fact), section: 'distillation', group, weight: weight * (isOver ? 1 : 1.5) };
    }

    if (replaced.has(fact) && !headlines.includes(fact)) return [];
    if (isProposalOpen && proposesNext(fact)) {
      // An offer such as "Want me to do that?" is shown with the proposal before it.
      if (standingOffer(ledger)?.text.includes(text)) return [];
      // Work on another request has passed it over.
      return { ...standingLine(fact, "The agent's last proposal"), group: isBegun(ledger) ? 'standing' : 'next' };
    }

    const exchange = exchanges.at(source);
    const inHand = exchange && (exchange.request.status === 'open' || source.line > resumedAfter);
    if (inHand && !named) {
      if (text.length < FILLER.length && (worth < FILLER.worth || toldOfFixedFailure(fact, ledger))) return [];
      // The agent's first words on a request often say how it means to go about it.
      const isApproach = fact.announces && source.line === firstInHand?.source.line;
      const isStepTaken = fact.announces && text.length < FILLER.length && source.line < lineOf(ledger.lastSaid);
      if (!isApproach && (isStepTaken || (source.line < recentFrom && isOfTheMoment(fact)))) return [];
      // What a job's end woke the agent to say follows its answer.
      if (exchange.isLatest) return { ...quotationOf(fact), ...placeOf(exchange), label: 'Agent, later' };
      const group = exchange.request.status === 'open' ? 'progress' : 'afterwards';
      const factor = isApproach ? 4 : source.line >= recentFrom ? 1.4 : 1;
      return { ...quotationOf(fact), section: 'subtask', group, weight: weight * factor };
    }
    if (fact === diagnosis) return standingLine(fact, "The agent's last diagnosis");
    // The plan has settled the talk that led up to it.
    if (ledger.plan?.approved && source.line < lineOf(ledger.plan) && !exchange?.request.worked) fact.weight /= 2;
    past.push(fact);
    return [];
  });
  const told = pastLines(past, headlines, exchanges);
  // What follows the last answer is understood only after that and its request.
  const head = exchanges.all.find(({ isLatest }) => isLatest)?.head;
  for (const line of lines) if (head && line.group === 'latest') line.needs = [head, ...(head.needs ?? [])];
  return [...lines, ...told];
}

function standingLine(fact: RankedFact, label: string): Line {
  return { ...quotationOf(fact), section: 'subtask', group: 'standing', label, weight: fact.weight * 3 };
}
