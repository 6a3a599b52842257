import type { Fact, Ledger, Request } from '../ledger/ledger';
import { clip } from '../ledger/text';
import type { Line } from './line';
import { inline } from './markdown';
import { ageIn, rankedFacts, type RankedFact } from './ranking';

const STORY = 'What was asked and answered';
const LESSONS = "Decisions and findings, in the agent's words";
/** An old question says little without its answer, which the agent's lines give. */
const ONLY_ASKS = /^(?!.*\b(?:can|could) (?:you|we)\b)[^.]*[?？]$/i;
const LESSON_KINDS = new Set<Fact['kind']>(['decision', 'cause', 'dead-end', 'gotcha']);

/** The conversation in brief and in order, so that a quotation keeps its setting and a later one visibly outranks it. */
export function storyLines(ledger: Ledger): Line[] {
  const age = ageIn(ledger);
  const asked = ledger.requests.filter(({ status, text }) => status !== 'open' && text !== ledger.goal?.text);
  const lines = asked.map((request) => requestLine(request, age(request.source), ledger));
  const quoted = [ledger.goal, ...ledger.requests.filter(({ status }) => status === 'open'), ...asked.map(shortened)];
  const weights = new Map(rankedFacts(ledger).map((fact) => [fact.id, fact]));
  const newest = ledger.requests.at(-1)?.source.line ?? 0;

  for (const { id } of ledger.facts) {
    const fact = weights.get(id);
    if (!fact) continue;
    if (fact.by === 'agent') {
      lines.push(claimLine(fact, fact.source.session === ledger.session.id && fact.source.line > newest));
      continue;
    }
    const request = quoted.find((it) => it?.source.line === fact.source.line && it.text.includes(fact.text));
    // A remark that may be a constraint is offered on its own too, for when its request has no room.
    if (!request || (fact.worth >= 2.5 && !fact.text.endsWith('?'))) lines.push(remarkLine(fact));
  }
  const place = ({ source }: Line): number => (source?.session === ledger.session.id ? source.line : 0);
  const order = (line: Line): number => [STORY, undefined, LESSONS].indexOf(line.group);
  return lines.sort((a, b) => order(a) - order(b) || place(a) - place(b));
}

function shortened(request: Request): Request {
  return { ...request, text: clip(request.text, 300) };
}

function requestLine(request: Request, age: number, { rules }: Ledger): Line {
  const { text, source, status } = shortened(request);
  const repeatsRule = rules.some((rule) => rule.status === 'revoked' && text.includes(rule.text));
  return {
    section: 'state',
    group: STORY,
    label: status === 'superseded' ? 'User (then moved on)' : 'User',
    text: inline(text),
    source,
    // A request that holds a revoked rule would bring it back.
    weight: repeatsRule
      ? 0
      : (3.2 + 5 / (1 + age)) * Math.min(1, 0.4 + text.length / 100) * (age > 3 && ONLY_ASKS.test(text) ? 0.5 : 1),
  };
}

function claimLine(fact: RankedFact, current: boolean): Line {
  const lesson = LESSON_KINDS.has(fact.kind) && fact.setting !== 'answer' && !current;
  return {
    section: lesson || fact.setting === 'plan' ? 'distillation' : 'state',
    group: lesson || fact.setting === 'plan' ? LESSONS : STORY,
    label: fact.setting === 'plan' ? 'Approved plan' : lesson ? undefined : 'Agent',
    lead: fact.lead && inline(fact.lead),
    text: inline(fact.lead ? fact.text.slice(fact.lead.length + 2) : fact.text),
    run: `${fact.source.session} ${fact.source.line}`,
    source: fact.source,
    weight: fact.weight,
  };
}

function remarkLine({ kind, text, source, weight, worth }: RankedFact): Line {
  const binding = kind === 'decision' || (worth >= 2.5 && !text.endsWith('?'));
  return {
    section: binding ? 'distillation' : 'state',
    group: binding ? 'The user also said' : STORY,
    label: binding ? undefined : 'User',
    text: inline(text),
    run: `${source.session} ${source.line}`,
    source,
    weight,
    general: kind === 'remark' && worth > 1,
  };
}
