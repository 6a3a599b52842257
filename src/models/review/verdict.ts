import * as v from 'valibot';
import type { Item, Ledger } from '../../ledger/ledger';
import { clip, itemId, oneLine } from '../../ledger/text';
import { overlap, wordsOf } from '../../ledger/words';
import { type Passage, statementAt } from './evidence';
import { isShortening } from './wording';

const citation = { line: v.number(), quote: v.string() };
const KINDS = ['rule', 'task-rule', 'decision', 'cause', 'dead-end', 'gotcha', 'number', 'next'] as const;

export const verdictSchema = v.object({
  resumable: v.boolean(),
  specific: v.boolean(),
  missing: v.optional(v.array(v.object({ kind: v.picklist(KINDS), ...citation })), []),
  stale: v.optional(v.array(v.object({ statement: v.string(), ...citation })), []),
  goal: v.optional(v.object({ wording: v.string(), ...citation })),
});

type Verdict = v.InferOutput<typeof verdictSchema>;

/** `doubts` are sentences for the report. They and `added` hold no words but the session's and our own. */
export interface CheckedVerdict {
  ledger: Ledger;
  added: Item[];
  doubts: string[];
  /** How many of the model's points had no source that bears them out. */
  dropped: number;
}

const MOST_POINTS = 8;
/** Above what the code gives a plain sentence, as a reviewer has singled this one out. */
const REVIEWED_WORTH = 3;

/** Keeps of a model's verdict only what the evidence bears out. */
export function checkVerdict(verdict: Verdict, original: Ledger, evidence: Passage[], block: string): CheckedVerdict {
  const ledger = { ...original, rules: [...original.rules], facts: [...original.facts] };
  const added: Item[] = [];
  const doubts: string[] = [];
  let dropped = 0;
  const itemOf = (kind: string, { line, text: quote }: Passage, text = quote): Item => ({
    id: itemId(kind, text),
    text,
    source: { agent: ledger.session.agent, session: ledger.session.id, line, quote },
  });

  for (const { kind, line, quote } of verdict.missing.slice(0, MOST_POINTS)) {
    const statement = statementAt(evidence, line, quote);
    const isRule = kind === 'rule' || kind === 'task-rule';
    if (!statement || (isRule && (statement.by !== 'user' || statement.text.endsWith('?')))) {
      dropped++;
      continue;
    }
    // Rules that were revoked or dropped count too, so that a model cannot bring one back.
    if (
      (isRule ? ledger.rules : [...ledger.rules, ...ledger.facts]).some(({ text }) => saysTheSame(text, statement.text))
    )
      continue;
    const item = itemOf(isRule ? 'rule' : kind, statement);
    if (isRule) ledger.rules.push({ ...item, scope: kind === 'rule' ? 'lasting' : 'task', status: 'active' });
    else ledger.facts.push({ ...item, kind, by: statement.by, worth: REVIEWED_WORTH });
    added.push(item);
  }

  if (verdict.goal) {
    const statement = statementAt(evidence, verdict.goal.line, verdict.goal.quote);
    const wording = oneLine(verdict.goal.wording);
    if (statement?.by !== 'user' || !isShortening(wording, statement.text)) dropped++;
    else if (wording !== ledger.goal?.text) added.push((ledger.goal = itemOf('goal', statement, wording)));
  }

  for (const { statement, line, quote } of verdict.stale.slice(0, MOST_POINTS)) {
    const [doubted, later] = [oneLine(statement), statementAt(evidence, line, quote)];
    if (!later || doubted.length < 6 || !block.includes(doubted)) dropped++;
    else
      doubts.push(`The model thinks "${clip(doubted, 160)}" is out of date: L${line} says "${clip(later.text, 160)}"`);
  }
  if (!verdict.resumable) doubts.push('The model doubts that a fresh context can resume from this block alone.');
  if (!verdict.specific) doubts.push('The model finds the next steps vague; a note can name the next action.');
  return { ledger, added, doubts, dropped };
}

function saysTheSame(known: string, offered: string): boolean {
  const [first, second] = [wordsOf(known), wordsOf(offered)];
  return known === offered || Math.max(overlap(first, second), overlap(second, first)) >= 0.9;
}
