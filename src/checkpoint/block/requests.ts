import type { Item, Ledger, Request } from '../../ledger/ledger';
import { possibleConstraints } from '../constraints';
import { inline } from '../markdown';
import { SECTION, type BlockLine } from './format';
import { itemLine, plainLine, WORTH } from './line';

const RECENT_REQUESTS = 3;

/** The goal, what was asked and answered, and what is open. An answer that `facts` show is not given twice. */
export function requestLines(ledger: Ledger, facts: BlockLine[]): BlockLine[] {
  const { goal, requests, lastSaid } = ledger;
  const binding = possibleConstraints(ledger);
  const mayBind = new Set(ledger.facts.filter(({ id }) => binding.has(id)).map(({ source }) => source.line));
  const open = requests.filter(({ status }) => status === 'open');
  const done = requests.filter(({ status, text }) => status === 'done' && !isResumeText(text));
  const latest = open.length === 0 ? done.pop() : undefined;
  const asked = ({ text }: Request): string => {
    if (isResumeText(text)) return 'carry on from the resume block';
    return text === goal?.text ? 'the goal above' : `"${inline(text)}"`;
  };
  const current = (item: Item, text: string, worth: number = WORTH.task): BlockLine =>
    itemLine(ledger, item, { section: SECTION.current, text, worth });
  const answered = (request: Request, index: number): BlockLine => {
    const outcome = inline(request.outcome?.text ?? '');
    const matters = index >= done.length - RECENT_REQUESTS || mayBind.has(request.source.line);
    return itemLine(ledger, request, {
      section: SECTION.accomplished,
      text: `Asked: ${asked(request)}`,
      worth: matters ? WORTH.useful : WORTH.history,
      under: [outcome && !facts.some(({ text }) => text.includes(outcome)) && `- Agent said: ${outcome}`],
    });
  };
  const idle = "No request or step is open, so the next move is the user's.";
  return [
    ...(goal ? [itemLine(ledger, goal, { section: SECTION.goal, text: inline(goal.text), worth: WORTH.task })] : []),
    ...done.map(answered),
    ...open.map((request) => current(request, `Open: ${asked(request)}`)),
    ...(latest ? [current(latest, `Last request, answered: ${asked(latest)}`)] : []),
    ...(lastSaid ? [current(lastSaid, `Agent said last: ${inline(lastSaid.text)}`, WORTH.open)] : []),
    ...(latest && ledger.todos.every(({ status }) => status === 'done')
      ? [plainLine('idle', SECTION.current, WORTH.open, idle)]
      : []),
  ];
}

/** True for the start of a pasted resume text, or the resume sentence alone, which ask for nothing of their own. */
export function isResumeText(text: string): boolean {
  if (/^Resuming `[^`]{1,200}(?:`(?: \(distill-|\. This|…)|…)/.test(text)) return true;
  const [, more = ''] = text.split(/` prints(?: \(distill-[^)]{0,120}\)?)?/);
  return text.startsWith('Continue from the resume block ^') && !/\p{L}/u.test(more);
}
