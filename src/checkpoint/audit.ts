import type { Compaction, Item, Ledger, Source } from '../ledger/ledger';
import { oneLine } from '../ledger/text';
import { readerOf, type Match, type TextReader } from './audit-match';

/** What became of the things that were known just before one compaction. */
export interface Audit {
  /** Counted from 1. */
  number: number;
  compactions: number;
  compaction: Omit<Compaction, 'summary'>;
  /** Why the agent's summary cannot be compared. */
  unreadable?: string;
  findings: Finding[];
}

export type FindingKind = 'rule' | 'request' | 'failure' | 'commit' | 'file';

export interface Finding {
  kind: FindingKind;
  text: string;
  /** A failure's error, a commit's hash, or what was done to a file. */
  detail?: string;
  source: Source;
  summary: Match | 'unknown';
  /** Whether a text of ours brought it back afterwards. */
  restored: boolean;
  /** It has since been revoked, done or fixed. */
  settled: boolean;
}

/** `before` is the ledger as it stood before compaction `number` of `now`. */
export function auditOf(before: Ledger, now: Ledger, number: number): Audit | undefined {
  const [audited, next] = now.compactions.slice(number - 1);
  if (!audited) return undefined;
  const { summary, ...compaction } = audited;
  const ours = now.seeds.filter(({ line }) => line >= compaction.line && line < (next?.line ?? Infinity));
  const restoration = readerOf(ours.map(({ text }) => text ?? '').join('\n'));
  const theirs = summary ? readerOf(summary) : undefined;
  const current = new Set(subjectsOf(now).map(({ item }) => item.id));
  const findings = subjectsOf(before).map(({ kind, item, detail, matchIn }): Finding => ({
    kind,
    text: item.text,
    detail,
    source: item.source,
    summary: theirs ? matchIn(theirs) : 'unknown',
    restored: matchIn(restoration) === 'kept',
    settled: kind !== 'file' && kind !== 'commit' && !current.has(item.id),
  }));
  const wasForgotten = next && now.compactions.at(-1)?.summary;
  const cause = wasForgotten ? 'only the newest summaries are held' : 'the transcript holds it encrypted or not at all';
  return { number, compactions: now.compactions.length, compaction, unreadable: theirs ? undefined : cause, findings };
}

/** What the agent may no longer know, and still needs. */
export function isMissing({ summary, restored, settled }: Finding): boolean {
  return summary !== 'kept' && !restored && !settled;
}

interface Subject {
  kind: FindingKind;
  item: Item;
  detail?: string;
  matchIn(this: void, text: TextReader): Match;
}

function subjectsOf({ rules, requests, failures, commits, files, session }: Ledger): Subject[] {
  const paths = files.map(({ text }) => text);
  const prose = (kind: FindingKind, item: Item): Subject => ({ kind, item, matchIn: (text) => text.says(item.text) });
  const standing = rules.filter((rule) => rule.status === 'active' && !rule.unconfirmed);
  return [
    ...standing.map((rule) => prose('rule', rule)),
    ...requests
      .filter(({ status }) => status === 'open')
      .map((request) => prose('request', withoutRules(request, standing)))
      .filter(({ item }) => item.text),
    ...failures
      .filter(({ status }) => status === 'open')
      .map((item): Subject => ({
        kind: 'failure',
        item,
        detail: item.error,
        matchIn: (text) => text.tellsFailure(item),
      })),
    ...commits.map((item): Subject => ({
      kind: 'commit',
      item,
      detail: item.hash,
      matchIn: (text) => text.citesCommit(item),
    })),
    ...files.map((item): Subject => ({
      kind: 'file',
      item,
      detail: item.action,
      matchIn: (text) => text.namesFile(item.text, paths, session.cwd),
    })),
  ];
}

/** A rule that was given inside a request has a finding of its own. */
function withoutRules(request: Item, rules: Item[]): Item {
  return { ...request, text: oneLine(rules.reduce((text, rule) => text.replace(rule.text, ''), request.text)) };
}
