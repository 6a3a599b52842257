import type { Fact, FactKind, Inheritance, Item, Ledger, Rule, SessionFacts, Todo } from '../../ledger/ledger';
import { plainText, SECTION, type BlockLine } from './format';
import { givenAtOf, isDeleted, type Edited } from './merge';
import { occurrenceOf } from './occurrence';
import { withTablesSpelledOut } from './tables';

const LISTS = [
  'requests',
  'rules',
  'todos',
  'facts',
  'files',
  'commits',
  'pullRequests',
  'failures',
  'processes',
  'schedulers',
  'subagents',
  'logins',
  'questions',
] as const;

/** The kind of fact that a line typed into each section is. Any other is a remark. */
const FACT_KINDS = new Map<string, FactKind>([
  [SECTION.accomplished, 'result'],
  [SECTION.next, 'next'],
  [SECTION.decisions, 'decision'],
  [SECTION.numbers, 'number'],
  [SECTION.gotchas, 'gotcha'],
]);
const WORTH_BY_HAND = 10;

/** What of a ledger a later session can inherit. */
export function heritage(ledger: Ledger): Inheritance {
  const { goal, plan = ledger.earlierPlan } = ledger;
  return { goal, plan, ...Object.fromEntries(LISTS.map((list) => [list, ledger[list]])) };
}

/** A deleted rule is handed on as revoked, so that it cannot come back. Only a rule is handed on unconfirmed. */
export function withHandEdits(inherited: Inheritance, { lines, deleted }: Edited, of: SessionFacts): Inheritance {
  const spelled = withTablesSpelledOut(lines).filter((line) => line.byHand);
  const typed = spelled.filter((line) => plainText(line.text) !== '');
  const wordless = new Set(spelled.filter((line) => plainText(line.text) === '').map(({ id }) => id));
  const confirmed = typed.filter((line) => !line.unconfirmed);
  const itemOf = ({ id, text }: BlockLine): Item => ({
    id,
    text: plainText(text),
    source: { agent: of.agent, session: of.id, line: 0, quote: plainText(text), origin: 'edit' },
  });
  const ruleOf = (line: BlockLine): Rule => ({
    ...itemOf(line),
    scope: 'lasting',
    status: 'active',
    ...(line.unconfirmed && { unconfirmed: true }),
  });
  const todoOf = (line: BlockLine): Todo => ({
    ...itemOf(line),
    status: /^\S+ \[x\]/i.test(line.text) ? 'done' : 'pending',
  });
  const factOf = (line: BlockLine): Fact => ({
    ...itemOf(line),
    kind: FACT_KINDS.get(line.section) ?? 'remark',
    by: 'user',
    worth: WORTH_BY_HAND,
  });
  const isFact = ({ section }: BlockLine): boolean =>
    section !== SECTION.rules && section !== SECTION.progress && section !== SECTION.access;
  const goal = confirmed.find((line) => line.section === SECTION.goal);

  const kept = keepItems(
    inherited,
    (item) => !isDeleted({ id: item.id, givenAt: occurrenceOf(item) }, deleted) && !wordless.has(item.id),
  );
  const rules = inherited.rules?.map((rule): Rule =>
    isDeleted({ id: rule.id, givenAt: givenAtOf(rule) }, deleted) ? { ...rule, status: 'revoked' } : rule,
  );
  return combine([
    { ...kept, rules },
    {
      goal: goal && !kept.goal ? itemOf(goal) : undefined,
      rules: typed.filter((line) => line.section === SECTION.rules).map(ruleOf),
      todos: confirmed.filter((line) => line.section === SECTION.progress).map(todoOf),
      facts: confirmed.filter((line) => isFact(line) && (line !== goal || kept.goal)).map(factOf),
      logins: confirmed.filter((line) => line.section === SECTION.access).map(itemOf),
    },
  ]);
}

export function keepItems(inherited: Inheritance, isKept: (item: Item) => boolean): Inheritance {
  const lists = LISTS.map((list) => [list, (inherited[list] ?? []).filter(isKept)]);
  const kept = <Entry extends Item>(item?: Entry): Entry | undefined => (item && isKept(item) ? item : undefined);
  return { goal: kept(inherited.goal), plan: kept(inherited.plan), ...Object.fromEntries(lists) };
}

/** Each item once, as the last part that has it gives it. The goal is the first, and the plan the last. */
export function combine(parts: Inheritance[]): Inheritance {
  const lists = LISTS.map((list) => {
    const items = parts.flatMap((part): Item[] => part[list] ?? []);
    // Of a process or a failure, the last occurrence says how things stand.
    const repeats = list === 'requests' || list === 'subagents';
    const keyOf = (item: Item): string => (repeats ? `${item.id} ${occurrenceOf(item)}` : item.id);
    return [list, [...new Map(items.map((item) => [keyOf(item), item])).values()]];
  });
  const [goal, plan] = [parts.find((part) => part.goal)?.goal, parts.findLast((part) => part.plan)?.plan];
  return { goal, plan, ...Object.fromEntries(lists) };
}
