import { posix } from 'node:path';
import type { Item, Ledger } from '../ledger/ledger';
import { oneLine, plural } from '../ledger/text';
import { redact } from '../secrets/redact';
import type { Change } from './status';

export interface Work {
  /** With what this session worked on, all on one timeline. */
  ledger: Pick<Ledger, 'requests' | 'plan'> & Partial<Pick<Ledger, 'todos' | 'failures'>>;
  /** `line` is where the session changed the file, if it did. */
  files: (Pick<Change, 'path' | 'kind'> & { line?: number })[];
  recentSubjects: string[];
  branch?: string;
}

/** At the end of a subject, where it fits every style of log. */
export const UNFINISHED = ' (WIP)';

const LONGEST_SUBJECT = 72;
const VERBS = new Set(
  `add adjust allow avoid build bump cache change clean convert correct create delete disable document drop enable
  expose extend extract fix handle hide implement improve increase introduce limit log lower make migrate move optimise
  optimize port prevent raise reduce refactor remove rename repair replace restore retry return revert rewrite set show
  simplify sort speed split support switch translate update upgrade use validate wire wrap write`.split(/\s+/),
);
const POLITE_OPENING =
  /^(?:(?:ok(?:ay)?|now|next|then|also|and|so|great|thanks|please|(?:can|could|would) you|let'?s|i (?:want|need|would like)(?: you)? to|we (?:need to|should)|help me)[,.!]? ){1,6}/i;
const VAGUE = /^\S+ (?:it|this|that|these|those|them|sure|up|the (?:following|same|plan))\b/i;
const CONVENTIONAL = /^(?:feat|fix|docs|test|refactor|perf|chore|build|ci|style)(?:\([^)]{1,40}\))?!?: /;
const AREA = /^[\w./-]{1,30}: /;
const TICKET = /^(\[?)[A-Z]{2,10}-\d+(\]?:? )/;

/**
 * A commit message in the style of the log. Its words are those of the request that led to the changes where that
 * reads as a subject and has not been used, and otherwise it names the files. Unfinished work is marked.
 */
export function draftMessage(work: Work, otherwise = describeFiles(work.files)): string {
  const causes = causesOf(work);
  const isUsed = (subject: string): boolean =>
    work.recentSubjects.some((old) => old.toLowerCase().replace(/\.$/, '').endsWith(subject.toLowerCase()));
  const subjects = causes.flatMap(({ text, isUnfinished }) => {
    const subject = asSubject(text);
    return subject ? subject + (isUnfinished ? UNFINISHED : '') : [];
  });
  const named = otherwise + (causes.some(({ isUnfinished }) => isUnfinished) ? UNFINISHED : '');
  const [subject = named, ...others] = new Set(subjects.filter((one) => !isUsed(one)));
  const body = others.slice(0, 5).map((line) => `- ${line}`);
  return redact([inStyleOfLog(subject, work), body.join('\n')].filter(Boolean).join('\n\n'));
}

/** The requests behind the files: the finished first, and among those the one behind most files. */
function causesOf({ ledger, files }: Work): { text: string; isUnfinished: boolean }[] {
  const { requests, plan, todos = [], failures = [] } = ledger;
  // "Yes, go ahead" is not what the work was.
  const sources = [
    ...requests.filter(({ text }) => text.split(' ').length > 3 || asSubject(text)),
    ...(plan ? [plan] : []),
  ].sort((one, other) => one.source.line - other.source.line);
  const causeAt = (line: number): Item | undefined => sources.findLast(({ source }) => source.line <= line);
  const looseEnds = [
    ...requests.filter(({ status }) => status === 'open'),
    ...todos.filter(({ status }) => status !== 'done'),
    ...failures.filter(({ status, check }) => status === 'open' && check),
  ];
  const unfinished = new Set([
    ...requests.filter(({ status }) => status === 'superseded'),
    ...looseEnds.map(({ source }) => causeAt(source.line)),
  ]);
  const counts = new Map<Item, number>();
  for (const { line } of files) {
    const cause = line === undefined ? undefined : causeAt(line);
    if (cause) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  }
  return [...counts]
    .map(([cause, count]) => ({ text: cause.text, isUnfinished: unfinished.has(cause), count }))
    .sort((one, other) => Number(one.isUnfinished) - Number(other.isUnfinished) || other.count - one.count);
}

function asSubject(request: string): string | undefined {
  for (const sentence of request.slice(0, 600).split(/[.?!;:](?: |$)/)) {
    let words = sentence
      .replace(POLITE_OPENING, '')
      .replace(/,? (?:please|for me)$/i, '')
      .trim();
    if (!VERBS.has(words.split(' ')[0]?.toLowerCase() ?? '') || VAGUE.test(words) || !words.includes(' ')) continue;
    if (words.length > LONGEST_SUBJECT) words = words.split(/, | (?:and|so|because|but|which|-|—) | \(/)[0] ?? '';
    if (words.length <= LONGEST_SUBJECT && words.includes(' ') && !words.includes('…')) return capitalised(words);
  }
  return undefined;
}

function describeFiles(files: Work['files']): string {
  const verbOf = ({ kind }: Work['files'][number]): string =>
    kind === 'deleted' ? 'remove' : kind === 'modified' ? 'update' : 'add';
  const list = new Intl.ListFormat('en-GB');
  const clauses = ['add', 'update', 'remove'].flatMap((verb) => {
    const names = new Set(files.filter((file) => verbOf(file) === verb).map(({ path }) => posix.basename(path)));
    return names.size > 0 ? `${verb} ${list.format(names)}` : [];
  });
  const named = capitalised(oneLine(clauses.join(', ')));
  const [first] = files.toSorted((one, other) => Number(!one.line) - Number(!other.line));
  if (!first || named.length <= LONGEST_SUBJECT || files.length === 1) return named;
  const verb = files.every((file) => verbOf(file) === verbOf(first)) ? verbOf(first) : 'update';
  return capitalised(oneLine(`${verb} ${posix.basename(first.path)} and ${plural(files.length - 1, 'other file')}`));
}

function inStyleOfLog(subject: string, { recentSubjects, files, branch }: Work): string {
  const log = recentSubjects.filter((line) => !/^(?:Merge|Revert) /.test(line));
  const mostly = (pattern: RegExp, lines = log): boolean =>
    lines.filter((line) => pattern.test(line)).length > lines.length / 2;
  const bare = log.map((line) => line.replace(CONVENTIONAL, '').replace(TICKET, '').replace(AREA, ''));
  const cased = mostly(/^\p{Ll}/u, bare) ? subject.charAt(0).toLowerCase() + subject.slice(1) : subject;
  const words = mostly(/\.$/) ? `${cased}.` : cased;
  const paths = files.map(({ path }) => path);
  if (mostly(CONVENTIONAL)) return `${conventionalType(subject, paths)}: ${words}`;
  const [, opening, closing] = log.map((line) => TICKET.exec(line)).find(Boolean) ?? [];
  const ticket = /\b[A-Z]{2,10}-\d+/.exec(branch ?? '')?.[0];
  if (ticket && mostly(TICKET)) return `${opening}${ticket}${closing}${words}`;
  const areas = new Set(paths.map((path) => path.replace(/^(?:src|lib|packages)\//, '').split(/(?<=.)[/.]/)[0]));
  return mostly(AREA) && !mostly(TICKET) && areas.size === 1 ? oneLine(`${[...areas][0]}: ${words}`) : words;
}

function conventionalType(subject: string, paths: string[]): string {
  if (paths.every((path) => /\.(?:md|rst|adoc)$|^docs\//.test(path))) return 'docs';
  if (paths.every((path) => /(?:^|[/._-])(?:tests?|specs?)[/._-]/.test(path))) return 'test';
  if (/^(?:Fix|Repair|Correct|Prevent|Avoid|Handle) /.test(subject)) return 'fix';
  if (/^(?:Refactor|Rename|Move|Extract|Simplify|Split|Clean) /.test(subject)) return 'refactor';
  return /^(?:Add|Allow|Build|Create|Enable|Implement|Introduce|Make|Show|Support) /.test(subject) ? 'feat' : 'chore';
}

function capitalised(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}
