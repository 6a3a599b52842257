import type { Item, Ledger, Todo } from '../ledger/ledger';
import { clip } from '../ledger/text';
import { failureLines } from './failure-lines';
import { isLeftBehind, isPassedOver, standingOffer } from './in-hand';
import { lineOf, type Entry, type Line } from './line';
import { inline } from './markdown';
import { lastMoves } from './move-lines';
import { whereabouts } from './whereabouts';

/** How far the work has come, what stands in its way, and how to tell that it is done. */
export function statusLines(ledger: Ledger, named: boolean): Line[] {
  const steps: Entry[] = [
    ...whereabouts(ledger, true).map(({ text, source }) => ({ text, source, weight: 5, general: true })),
    ...(named ? [] : [...offerLines(ledger), ...lastMoves(ledger)]),
    ...openTodos(ledger, named),
    ...ledger.questions.map(({ text, options, source }) => {
      const listed = options.length > 0 ? ` Options: ${options.map((it) => inline(clip(it, 140))).join('; ')}` : '';
      return {
        group: 'next' as const,
        label: 'Waiting for the user',
        text: inline(text) + listed,
        source,
        weight: 10,
        general: !named,
      };
    }),
    ...failureLines(ledger, named),
  ];
  // A line here tells by its label, so it is no repeat of another with the same words. `needs` goes by identity.
  return steps.map((step) =>
    Object.assign(step, { whole: true, section: 'subtask', group: step.group ?? 'standing' } as const),
  );
}

function offerLines(ledger: Ledger): Entry[] {
  const offer = standingOffer(ledger);
  const label = 'Offered, with no yes or no seen';
  return offer
    ? [{ group: 'next', label, text: inline(offer.text), source: offer.source, weight: 9, general: true }]
    : [];
}

function openTodos(ledger: Ledger, named: boolean): Entry[] {
  return ledger.todos
    .filter(({ status }) => status !== 'done')
    .map((todo) => {
      const [doubt, isOld] = [doubtAbout(todo, ledger), isLeftBehind(todo, ledger)];
      return {
        group: doubt ? 'standing' : 'next',
        label: doubt ?? (todo.status === 'in-progress' ? 'In progress' : 'To do'),
        text: inline(todo.text),
        source: todo.source,
        run: 'todos',
        joint: '; ',
        weight: isOld ? 2 : 6,
        general: !named && !isOld,
      };
    });
}

/** Agents often stop ticking a list, so a step that the work has passed is not given as one to do. */
function doubtAbout(todo: Todo, ledger: Ledger): string | undefined {
  const precedes = (item: Item | undefined): boolean => lineOf(todo) < lineOf(item);
  if (isLeftBehind(todo, ledger)) return 'Unticked on an old todo list';
  if (isPassedOver(todo, ledger)) return 'Unticked when the agent answered';
  if (precedes(ledger.commits.at(-1))) return 'Unticked since before the last commit';
  if (precedes(ledger.requests.find(({ status }) => status === 'open'))) return 'Unticked from before this request';
  return undefined;
}
