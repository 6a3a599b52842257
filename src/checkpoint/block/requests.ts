import { isResumeText, RESUMPTION } from '../../ledger/fold/our-texts';
import type { Item, Ledger, Request } from '../../ledger/ledger';
import { possibleConstraints } from '../constraints';
import { runOf } from '../exchanges';
import { goesOn, hasMovedOn, isLeftBehind, standingOffer } from '../in-hand';
import { inline } from '../markdown';
import { SECTION, type BlockLine } from './format';
import { itemLine, OBJECTED, plainLine, WORTH } from './line';

const RECENT_REQUESTS = 3;

/** The goal, what was asked and answered, and what is open. An answer that `facts` show is not given twice. */
export function requestLines(ledger: Ledger, facts: BlockLine[]): BlockLine[] {
  const { goal, requests, lastSaid } = ledger;
  const binding = possibleConstraints(ledger);
  const mayBind = new Set(ledger.facts.filter(({ id }) => binding.has(id)).map(({ source }) => source.line));
  const open = requests.filter(({ status }) => status === 'open');
  const past = requests.filter(({ status, text }) => status !== 'open' && !isResumeText(text));
  const latest = open.length === 0 && past.at(-1)?.status === 'done' ? past.pop() : undefined;
  const disputed = ledger.facts.filter((fact) => fact.disputed).map(({ source }) => runOf(source));
  const withdrawn = ledger.facts.filter((fact) => fact.withdrawn);
  const asked = ({ text }: Request): string => {
    if (text === RESUMPTION || isResumeText(text)) return 'carry on from the resume block';
    return text === goal?.text ? 'the goal above' : `"${inline(text)}"`;
  };
  const current = (item: Item, text: string, worth: number = WORTH.task, under: string[] = []): BlockLine =>
    itemLine(ledger, item, { section: SECTION.current, text, worth, under });
  const isShown = (words: string): boolean => facts.some(({ text }) => text.includes(words));
  const answered = (request: Request, index: number): BlockLine => {
    const answer = request.outcome && runOf(request.outcome.source);
    const next = (past[index + 1] ?? latest)?.outcome;
    // One answer may close several requests, and its opening speaks to the last of them.
    const isWithdrawn = withdrawn.some(({ text }) => text.endsWith(request.outcome?.text ?? ''));
    const outcome = isWithdrawn || (next && runOf(next.source) === answer) ? '' : inline(request.outcome?.text ?? '');
    const speaker = `Agent said${answer && disputed.includes(answer) ? OBJECTED : ''}`;
    const matters = index >= past.length - RECENT_REQUESTS || mayBind.has(request.source.line);
    return itemLine(ledger, request, {
      section: SECTION.accomplished,
      text: `Asked${request.status === 'done' ? '' : ' (no closing answer seen)'}: ${asked(request)}`,
      worth: matters ? WORTH.useful : WORTH.history,
      under: [outcome && !isShown(outcome) && `- ${speaker}: ${outcome}`],
    });
  };
  const isAtWork = goesOn(ledger);
  const idle = isAtWork
    ? 'The agent has kept working since that answer, so pick up from its last words.'
    : "No request or step is open, so the next move is the user's.";
  const offer = standingOffer(ledger);
  // The agent's last words are this session's, so they are not the answer that an earlier one gave.
  const earlierAnswer = latest?.outcome && latest.outcome.source.line < 0 ? inline(latest.outcome.text) : '';
  const underLatest = earlierAnswer && !isShown(earlierAnswer) ? [`- Agent said: ${earlierAnswer}`] : [];
  const aim = `${hasMovedOn(ledger) ? 'The work began with: ' : ''}${inline(goal?.text ?? '')}`;
  return [
    ...(goal ? [itemLine(ledger, goal, { section: SECTION.goal, text: aim, worth: WORTH.task })] : []),
    ...past.map(answered),
    ...open.map((request) => current(request, `Open: ${asked(request)}`)),
    ...(latest ? [current(latest, `Last request, answered: ${asked(latest)}`, WORTH.task, underLatest)] : []),
    ...(lastSaid ? [current(lastSaid, `Agent said last: ${inline(lastSaid.text)}`, WORTH.open)] : []),
    ...(offer ? [current(offer, `Offered, with no yes or no seen: ${inline(offer.text)}`, WORTH.open)] : []),
    ...(latest && (isAtWork || ledger.todos.every((todo) => todo.status === 'done' || isLeftBehind(todo, ledger)))
      ? [plainLine('idle', SECTION.current, WORTH.open, idle)]
      : []),
  ];
}
