import type { Ledger, Source } from '../ledger/ledger';
import { CAPTIONS } from './captions';
import type { Line } from './line';
import { citedLine } from './timeline';

/** Past this length, quotations go on in a new bullet, or stand as a list under their heading. */
const LONG_BULLET = 300;

type Run = [Line, ...Line[]];

/** Lines as bullets under their captions. */
export function bullets(lines: Line[], ledger: Ledger): string {
  let text = '';
  let group: string | undefined;
  for (const message of messagesOf(runsOf(lines))) {
    const [[first]] = message;
    if (first.group !== group) text += `${text ? '\n' : ''}${first.group ? `${CAPTIONS[first.group]}:\n` : ''}`;
    group = first.group;
    const indent = first.answers ? '  ' : '';
    const mark = markOf(newestOf(message.flat()), ledger);
    if (message.length === 1) text += bullet(message[0], indent, first.label ? `${first.label}: ` : '', mark);
    else text += `${indent}- ${first.label}${mark}:\n${message.map((run) => bullet(run, `${indent}  `)).join('')}`;
  }
  return text;
}

function bullet(run: Run, indent: string, label = '', mark = ''): string {
  return isList(run)
    ? `${indent}- ${label}${run[0].lead}${mark}\n${run.map((line) => `${indent}  - ${line.text}\n`).join('')}`
    : `${indent}- ${label}${wordsOf(run)}${mark}\n`;
}

/** The subjects of one message stand under one label and one source. */
function messagesOf(runs: Run[]): [Run, ...Run[]][] {
  const messages: [Run, ...Run[]][] = [];
  for (const run of runs) {
    const last = messages.at(-1);
    if (last && run[0].label && !run[0].joint && areNeighbours(last[0][0], run[0])) last.push(run);
    else messages.push([run]);
  }
  return messages;
}

function runsOf(lines: Line[]): Run[] {
  const runs: Run[] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    const last = run?.at(-1);
    if (run && last && finishes(last, line)) run[run.length - 1] = { ...last, text: `${last.text} ${line.text}` };
    else if (run && sharesBullet(run, line)) run.push(line);
    else runs.push([line]);
  }
  return runs;
}

/** The later sentences of a long list item have the item's title as their lead. */
function finishes(item: Line, line: Line): boolean {
  return (
    areNeighbours(item, line) &&
    !line.joint &&
    !!line.lead &&
    line.lead !== item.lead &&
    item.text.startsWith(line.lead)
  );
}

function areNeighbours(one: Line, other: Line): boolean {
  return !!one.run && one.run === other.run && one.label === other.label && one.group === other.group;
}

/** A bullet holds one subject: a list of names, what stood under one heading, or a few sentences. */
function sharesBullet(run: Run, line: Line): boolean {
  const [first] = run;
  if (!areNeighbours(first, line)) return false;
  if (line.joint) return true;
  return line.lead === first.lead && (!!line.lead || lengthOf(run) < LONG_BULLET);
}

function isList(run: Run): boolean {
  return run.length > 1 && !!run[0].lead && !run[0].joint && lengthOf(run) > LONG_BULLET;
}

function lengthOf(run: Run): number {
  return run.reduce((sum, { text }) => sum + text.length, 0);
}

function wordsOf(run: Run): string {
  const parts = run.map((line, index) => {
    const previous = run[index - 1];
    const lead = line.lead && line.lead !== previous?.lead ? `${line.lead}: ` : '';
    return `${previous ? jointOf(previous, line) : ''}${lead}${line.text}`;
  });
  return parts.join('');
}

function newestOf(run: Line[]): Source | undefined {
  return run.reduce((newest, line) => ((line.source?.line ?? 0) >= (newest.source?.line ?? 0) ? line : newest)).source;
}

function jointOf(previous: Line, line: Line): string {
  if (line.joint) return line.lead === previous.lead ? line.joint : '; ';
  if (/[.!?…。]["')]?$/.test(previous.text)) return ' ';
  return line.lead && !previous.text.includes('; ') ? '; ' : '. ';
}

export function markOf(source: Source | undefined, { session }: Ledger): string {
  if (!source) return '';
  if (source.origin) return source.origin === 'edit' ? ' [added by the user]' : ` [${source.origin}]`;
  if (source.session === session.id) return ` [L${source.line}]`;
  return ` [session ${source.session.replace(/[^\w-]/g, '').slice(0, 8)} L${citedLine(source)}]`;
}
