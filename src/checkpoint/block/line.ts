import type { Item, Ledger } from '../../ledger/ledger';
import { itemId, withoutControls } from '../../ledger/text';
import { code } from '../markdown';
import { citedLine } from '../timeline';
import { ofSession, type BlockLine } from './format';
import { occurrenceOf } from './occurrence';

/** From `open` up, a view serves lines in this order. Below it, worth is weighed against length and novelty. */
export const WORTH = {
  state: 100,
  rule: 95,
  byHand: 92,
  note: 91,
  task: 90,
  unsynced: 85,
  open: 80,
  commit: 60,
  file: 45,
  useful: 55,
  background: 30,
  history: 15,
} as const;

export const OBJECTED = ' (the user then objected)';

/** The worth of a line that has this weight among the ranked facts. */
export function worthFor(weight: number): number {
  return Math.min(Math.round(weight * 10), WORTH.open - 1);
}

/** A bullet for an item of the ledger. `under` is what is indented below it. */
export function itemLine(
  ledger: Ledger,
  item: Item,
  parts: { section: string; text: string; worth: number; under?: (string | false | undefined)[] },
): BlockLine {
  const { section, text, worth, under = [] } = parts;
  return {
    section,
    id: item.id,
    givenAt: occurrenceOf(item),
    worth,
    at: item.source.line,
    text: bullet(`${text}${sourceMark(item, ledger)}`, under),
  };
}

/** A bullet that stands for no one item. Its id follows its words, so deleting it does not hide later news. */
export function plainLine(kind: string, section: string, worth: number, text: string, under: string[] = []): BlockLine {
  const whole = bullet(text, under);
  return { section, id: itemId(kind, whole), worth, text: whole };
}

/** A command as it pastes: a code span, or a fenced block where its spacing or line breaks matter. */
export function pasteable(label: string, command: string): string {
  const text = withoutControls(command).trim();
  if (!/\s\s|[^\S ]/.test(text)) return `- ${label}: ${code(text)}`;
  const longest = (text.match(/[`~]+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `- ${label}:\n${indented([fence, text, fence].join('\n'))}`;
}

function bullet(text: string, under: (string | false | undefined)[]): string {
  return [`- ${text}`, ...under.flatMap((detail) => (detail ? indented(detail) : []))].join('\n');
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

function sourceMark({ source }: Item, { session }: Ledger): string {
  if (source.origin) return ` [${source.origin}]`;
  return ` [L${citedLine(source)}${source.session === session.id ? '' : ofSession(source.session)}]`;
}
