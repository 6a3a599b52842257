import type { Fact, Ledger, Request } from '../ledger/ledger';
import { clip } from '../ledger/text';
import { overlap, wordsOf } from '../ledger/words';
import type { Line } from './line';
import { inline } from './markdown';
import { ageIn, rankedFacts, type RankedFact } from './ranking';

const STORY = 'What was asked and answered';
const LESSONS = "Decisions and findings, in the agent's words";
/** An old question says little without its answer, which the agent's lines give. */
const ONLY_ASKS = /^(?!.*\b(?:can|could) (?:you|we)\b)[^.]*[?？]$/i;
const POINTS_BACK = /^(?:no|so|but|ok|yes|then|i mean|i did|i put|sorry)\b|\b(?:this|that|it)(?: again)?[,.]/i;
const LESSON_KINDS = new Set<Fact['kind']>(['decision', 'dead-end', 'gotcha']);

/** The conversation in brief and in order, so that a quotation keeps its setting and a later one visibly outranks it. */
export function storyLines(ledger: Ledger): Line[] {
  const age = ageIn(ledger);
  const asked = ledger.requests.filter(({ status, text }) => status !== 'open' && text !== ledger.goal?.text);
  const lines = asked.map((request) => requestLine(request, age(request.source)));
  const quoted = [ledger.goal, ...ledger.requests.filter(({ status }) => status === 'open'), ...asked.map(shortened)];
  const weights = new Map(rankedFacts(ledger).map((fact) => [fact.id, fact]));
  const unheeded = neverTakenUp(ledger);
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
    const binding =
      fact.kind === 'decision' || unheeded.has(id) || (fact.worth >= 2.5 && !/^(?:can|could) you|\?$/i.test(fact.text));
    // Words that point back are understood only in their place in the conversation.
    const leans = POINTS_BACK.test(fact.text);
    if (!request || binding) lines.push(remarkLine(fact, binding, leans));
  }
  const place = ({ source }: Line): number => (source?.session === ledger.session.id ? source.line : 0);
  const order = (line: Line): number => [STORY, undefined, LESSONS].indexOf(line.group);
  return lines.sort((a, b) => order(a) - order(b) || place(a) - place(b));
}

function shortened(request: Request): Request {
  return { ...request, text: clip(request.text, 300) };
}

function requestLine(request: Request, age: number): Line {
  const { text, source, status } = shortened(request);

  return {
    section: 'state',
    group: STORY,
    label: status === 'superseded' ? 'User (broken off)' : 'User',
    text: inline(text),
    source,
    weight: (3.2 + 5 / (1 + age)) * Math.min(1, 0.4 + text.length / 100) * (age > 3 && ONLY_ASKS.test(text) ? 0.5 : 1),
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

/**
 * The earliest few terse remarks whose words the session never came back to. They were not its work, so they may be
 * conditions on it, in whatever wording or language.
 */
function neverTakenUp({ facts }: Ledger): Set<string> {
  const remarks = facts
    .filter(
      ({ kind, text }) =>
        kind === 'remark' && text.length < 160 && !/[?？]$|\.\.\.|^(?:i|we) (?:did|had|was|\w+ed)\b/i.test(text),
    )
    .slice(0, 40);
  const worked = wordsOf(
    facts
      .filter(({ by }) => by === 'agent')
      .slice(0, 200)
      .map(({ text }) => text)
      .join(' '),
  );
  const apart = remarks.filter(({ text, source }) => {
    const words = wordsOf(text);
    const others = remarks.filter((it) => it.source.line !== source.line).map((it) => it.text);
    return words.size >= 3 && overlap(words, worked) <= 0.25 && overlap(words, wordsOf(others.join(' '))) <= 0.34;
  });
  return new Set(apart.slice(0, 3).map(({ id }) => id));
}

function remarkLine({ kind, text, source, weight, worth }: RankedFact, binding: boolean, leans: boolean): Line {
  const apart = kind === 'decision' || (binding && !leans);
  return {
    section: apart ? 'distillation' : 'state',
    group: apart ? 'The user also said' : STORY,
    label: apart ? undefined : 'User',
    text: inline(text),
    run: `${source.session} ${source.line}`,
    source,
    weight: binding ? Math.max(weight, 2.6) : weight,
    general: kind === 'remark' && (binding || worth > 1),
  };
}
