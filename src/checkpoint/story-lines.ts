import { pointsBack } from '../ledger/language/prompt';
import { splitSentences, within } from '../ledger/language/sentences';
import type { Fact, Item, Ledger, Request } from '../ledger/ledger';
import { clip } from '../ledger/text';
import { possibleConstraints } from './constraints';
import type { Line } from './line';
import { inline } from './markdown';
import { ageIn, rankedFacts, requestWeight, type RankedFact } from './ranking';
import { goesOn, lastWords } from './task-lines';

const STORY = 'Past exchanges, oldest first';
const REMARKS = 'The user also said, and it may still apply';
const LESSONS = "Decisions and findings, in the agent's words";
const PLAN = 'The approved plan';
const PROGRESS = "Progress on it, in the agent's words";
const LESSON_KINDS = new Set<Fact['kind']>(['decision', 'dead-end', 'gotcha']);
/** A question says little without its answer. */
const ONLY_ASKS = /^(?!.*\b(?:can|could) (?:you|we)\b).*[?？]/i;

/**
 * What was said, in order, so that a quotation keeps its setting and a later one visibly outranks it. `named` says
 * that a named task takes the place of the open request.
 */
export function storyLines(ledger: Ledger, named: boolean): Line[] {
  const age = ageIn(ledger);
  const heads = headsOf(ledger);
  const binding = possibleConstraints(ledger);
  const last = named ? undefined : lastWords(ledger);
  const answered = ledger.requests.at(-1)?.outcome?.source.line ?? Infinity;
  const aim = ledger.facts.find(
    ({ setting, source }) => setting === 'plan' && source.line === ledger.plan?.source.line,
  );
  const lines = [...heads.values()];

  for (const fact of rankedFacts(ledger)) {
    const { id } = fact;
    const request = requestBefore(fact, ledger, age(fact.source));
    const head = request && heads.get(request);
    if (fact.by === 'user') {
      const quotes = (it: Item | undefined): boolean =>
        it?.source.line === fact.source.line && it.text.includes(fact.text);
      const partOf = head && request && quotes(shortened(request)) ? head : undefined;
      const isShown =
        partOf || quotes(ledger.goal && shortened(ledger.goal, 360)) || (request?.status === 'open' && quotes(request));
      const binds = fact.kind === 'decision' || (binding.has(id) && request?.status !== 'open');
      if (!isShown || binds) lines.push({ ...remarkLine(fact, binds, head), partOf });
    } else if (fact.source.line !== last?.source.line || fact.source.session !== last.source.session) {
      const line = claimLine(
        fact,
        !named && (request?.status === 'open' || (goesOn(ledger) && fact.source.line > answered)),
        head,
        id === aim?.id,
      );
      const isOutcome = request?.outcome?.source.line === fact.source.line && fact.text.endsWith(request.outcome.text);
      const asks = isOutcome && ONLY_ASKS.test(request.text);
      if (head && asks) head.needs = [...(head.needs ?? []), line];
      if (head && line.group === STORY && (fact.leans || asks)) line.needs = [head];
      lines.push(line);
    }
  }
  const place = ({ source }: Line): number => (source?.session === ledger.session.id ? source.line : 0);
  const order = (line: Line): number => [STORY, REMARKS, PLAN, LESSONS, PROGRESS].indexOf(line.group ?? '');
  return lines.sort((a, b) => order(a) - order(b) || place(a) - place(b));
}

/** The line of each request that is no longer open. One that takes up the request before it needs that one. */
function headsOf(ledger: Ledger): Map<Request, Line> {
  const age = ageIn(ledger);
  const heads = new Map<Request, Line>();
  let previous: Line | undefined;
  for (const request of ledger.requests) {
    const { source, status, text } = shortened(request);
    if (status === 'open' || request.text === ledger.goal?.text) continue;
    const leans = pointsBack(text) && text.length < 100 && !text.includes('(in reply to: ');
    previous = {
      section: 'state',
      group: STORY,
      label: status === 'done' && request.worked ? 'User (done)' : 'User',
      text: inline(text),
      run: `${source.session} ${source.line}`,
      source,
      weight: requestWeight(request, age(source)),
      needs: leans && previous ? [previous] : undefined,
    };
    heads.set(request, previous);
  }
  return heads;
}

function requestBefore({ source }: Fact, { requests, session }: Ledger, age: number): Request | undefined {
  const request = source.session === session.id ? requests.at(-1 - age) : undefined;
  return request?.source.session === session.id ? request : undefined;
}

/** A long text's first sentences. The rest of it is offered as remarks. */
export function shortened<Entry extends Item>(item: Entry, length = 320): Entry {
  if (item.text.length <= length + 60) return item;
  return {
    ...item,
    text: `${clip(within(splitSentences(item.text), length).join(' '), length + 60).replace(/…$/, '')} …`,
  };
}

function claimLine(fact: RankedFact, inHand: boolean, head: Line | undefined, isAim: boolean): Line {
  const { lead, text, source, weight, setting, kind, disputed } = fact;
  const words = {
    lead: lead && inline(lead),
    text: inline(lead ? text.slice(lead.length + 2) : text),
    run: `${source.session} ${source.line}`,
    source,
    weight,
  };
  if (setting === 'plan' && isAim)
    return {
      ...words,
      section: 'goal',
      label: 'Approved plan',
      run: 'plan',
      lead: undefined,
      joint: '. ',
      weight: 14,
      general: true,
    };
  if (setting === 'plan') return { ...words, section: 'distillation', group: PLAN };
  if (inHand) return { ...words, section: 'subtask', group: PROGRESS };
  if (LESSON_KINDS.has(kind) && setting !== 'answer' && !disputed)
    return { ...words, section: 'distillation', group: LESSONS };
  return { ...words, section: 'state', group: STORY, label: 'Agent', role: 'answer', answers: head };
}

/** Words that point back are understood only in their place in the conversation. */
function remarkLine({ kind, text, source, weight, worth }: RankedFact, binding: boolean, head: Line | undefined): Line {
  const apart = kind === 'decision' || (binding && !pointsBack(text));
  return {
    section: apart ? 'distillation' : 'state',
    group: apart ? REMARKS : STORY,
    label: apart ? undefined : (head?.label ?? 'User'),
    text: inline(text),
    run: kind === 'decision' ? undefined : `${source.session} ${source.line}`,
    source,
    weight: kind === 'decision' ? Math.max(weight, 2.6) : weight,
    tier: binding && kind === 'remark' ? 1 : undefined,
    general: kind === 'remark' && (binding || worth >= 2.5),
  };
}
