import type { HappeningOf } from '../events';
import type { At, Journal } from '../journal';
import { announcesWork, claimsOf } from '../language/claims';
import { endsOf } from '../language/outline';
import { MARKS } from '../language/patterns';
import { sentencesOf } from '../language/sentences';
import type { Message, Seed } from '../ledger';
import { clip, oneLine } from '../text';
import { append, kept } from './keep';
import { lazily } from './lazily';
import { keepReply } from './replies';

export function foldReply(journal: Journal, { text: raw }: HappeningOf<'reply'>, at: At): void {
  const text = kept(journal, raw, 16_000).trim();
  if (!text) return;
  const { line, time } = at;
  const reply = keepReply(journal, text, at);
  const turn = journal.turns.at(-1);
  if (turn) {
    const answer = lazily(
      { line, time },
      'text',
      () => reply.claims[0]?.text ?? clip(oneLine(text.slice(0, 400)), 200),
    );
    turn.answer = lazily(answer, 'unfinished', () => announcesWork(text) || undefined);
  }
  const ends = text.length > 3000 ? endsOf(text, 1500) : text;
  remember(journal, { line: at.line, time: at.time, role: 'agent', text: ends, turn: journal.session.turns });
}

export function foldClaims(journal: Journal, text: string, { line, time }: At): void {
  const turn = journal.session.turns;
  for (const claim of claimsOf(text)) {
    append(journal.claims, { line, time, ...claim, turn }, 400, (it) => valueOfClaim(it, turn));
  }
}

export function valueOfClaim({ worth, turn }: { worth: number; turn: number }, newestTurn: number): number {
  return worth + 2 / (1 + (newestTurn - turn) / 8);
}

export function foldPlan(journal: Journal, { text: raw, approved }: HappeningOf<'plan'>, at: At): void {
  const text = kept(journal, raw, 24_000);
  const title = clip(oneLine(/^#+ (?:Plan: )?(.+)/m.exec(text)?.[1] ?? sentencesOf(text)[0]?.text ?? ''), 200);
  const headed = [...text.matchAll(/^#{2,4} ((?:Step |Phase )?\d.*)/gm)];
  const steps = (headed.length > 0 ? headed : [...text.matchAll(/^\d+\. (.+)/gm)])
    .slice(0, 20)
    .map(([, step = '']) => clip(oneLine(step.replaceAll('**', '')), 160));
  append(journal.plans, { line: at.line, time: at.time, title, steps, approved }, 4);
  keepReply(journal, text, at, approved ? 'approved' : 'proposed');
}

export function foldSeed(journal: Journal, text: string, by: Seed['by'], { line }: At): void {
  journal.seeds = journal.seeds.map((it, index, all) => (index < all.length - 1 ? { ...it, text: undefined } : it));
  const seed = { line, by, marks: [...new Set(text.match(MARKS))].slice(0, 8), text: text.slice(0, 16_000) };
  append(journal.seeds, seed, 20, (it) => (it === journal.seeds[0] ? 2 : Math.sign(it.marks.length)));
}

export function remember(journal: Journal, message: Message & At): void {
  const newest = journal.messages.at(-1)?.line ?? 0;
  journal.messages = [...journal.messages];
  append(
    journal.messages,
    message,
    40,
    (it) => it.line - (it.role === 'agent' && it.text.length < 200 ? newest : 0) * Number(it !== message),
  );
}
