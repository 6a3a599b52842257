import { pointsBack } from '../ledger/language/prompt';
import { abridged } from '../ledger/language/sentences';
import type { Item, Ledger } from '../ledger/ledger';
import { possibleConstraints } from './constraints';
import { LONGEST_REQUEST, placeOf, runOf, type Exchanges } from './exchanges';
import { isLeftBehind } from './in-hand';
import type { Line } from './line';
import { inline } from './markdown';
import type { RankedFact } from './ranking';

/** The user's sentences that no other line quotes, and those that may be constraints whether one does or not. */
export function remarkLines(ledger: Ledger, facts: RankedFact[], exchanges: Exchanges, named: boolean): Line[] {
  const constraints = possibleConstraints(ledger);
  const newest = facts.findLast(({ by }) => by === 'user');
  return facts.flatMap((fact): Line | [] => {
    const { id, by, kind, source, weight, worth } = fact;
    if (by !== 'user') return [];
    const words = { text: inline(withoutEcho(fact.text)), source, weight };
    const binds = constraints.has(id);
    // A line that was typed into a block answers no question, and belongs to no exchange.
    if (source.origin === 'edit') {
      const rank = { weight: Math.max(weight, 2.6), tier: binds ? 1 : 2, general: kind === 'remark', whole: true };
      return { ...words, ...rank, section: 'distillation', group: 'remarks' };
    }
    const { request, head, before, isLatest } = exchanges.at(source) ?? {};
    if (kind !== 'remark') {
      const steers = !named && fact === newest && request?.status === 'open' && source.line > request.source.line;
      return steers
        ? { ...words, section: 'subtask', label: 'The user then answered', weight: 9, general: true }
        : {
            ...words,
            section: 'distillation',
            group: 'answers',
            weight: Math.max(weight, 2.6),
            general: !named && !isLeftBehind(fact, ledger),
          };
    }
    const isIn = (item: Item | undefined, length: number): boolean =>
      item?.source.line === source.line && abridged(item.text, length).includes(fact.text);
    if (isIn(ledger.goal, LONGEST_REQUEST) || (request?.status === 'open' && isIn(request, Infinity))) return [];
    const partOf = head && isIn(request, LONGEST_REQUEST) ? head : undefined;
    const leans = pointsBack(fact.text);
    if (partOf && binds && leans) Object.assign(partOf, { tier: 1, general: true });
    if (partOf && (!binds || leans)) return [];

    const line = { ...words, run: runOf(source), partOf, tier: binds ? 1 : 2, general: binds || worth >= 2.5 };
    if (!binds && !named && request?.status === 'open') {
      return { ...line, section: 'subtask', group: 'request', weight: weight * 2 };
    }
    if (!binds && source.line === ledger.goal?.source.line) {
      return { ...line, section: 'goal', label: 'It also says', weight: weight * 1.5 };
    }
    // Words that point back are understood only in their place in the conversation.
    return binds && !leans
      ? { ...line, section: 'distillation', group: 'remarks' }
      : {
          ...line,
          ...placeOf({ isLatest }),
          label: head?.label ?? 'User',
          needs: before && [before],
          chat: request?.status !== 'open',
        };
  });
}

/** An answer comes after the option that it picks, as in `Which? (A: the old way) → A`. Once is enough. */
function withoutEcho(text: string): string {
  const [question = '', answer] = text.split(') → ');
  const [asked, meaning] = question.split(` (${answer}: `);
  return answer && meaning && text === `${asked} (${answer}: ${meaning}) → ${answer}`
    ? `${asked} → ${answer} (offered as: ${meaning})`
    : text;
}
