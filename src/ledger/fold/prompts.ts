import type { HappeningOf } from '../events';
import type { At, Journal, Turn } from '../journal';
import { questionAnsweredBy, questionBefore } from '../language/offers';
import { MARKS } from '../language/patterns';
import { shortReplyKind, statementsOf, type Statement } from '../language/prompt';
import { clip, oneLine } from '../text';
import { append, kept, keptLine } from './keep';
import { RESUMPTION, wordsAroundOurs } from './our-texts';
import { foldSeed, remember } from './talk';

/** Of a longer prompt, this much is read from each end. */
const PROMPT_END = 32_000;
/** The audit sends this as a prompt, but it asks for nothing. */
const OUR_REMINDER = /^## Context Checkpoint\s+Session Distiller kept this record/;

export function foldHuman(journal: Journal, event: HappeningOf<'human'>, at: At): void {
  const whole =
    event.text.length > PROMPT_END * 2
      ? `${kept(journal, event.text, PROMPT_END)}\n${kept(journal, event.text, PROMPT_END, 'tail')}`
      : kept(journal, event.text, PROMPT_END * 2);
  const around = wordsAroundOurs(whole);
  const isMarked = whole.search(MARKS) >= 0;
  if (around !== undefined || isMarked) foldSeed(journal, whole, 'human', at);
  const own = around ?? whole;
  const isReminder = OUR_REMINDER.test(whole);
  const resumes = isMarked && !isReminder && !/\p{L}/u.test(own);
  const statements = statementsOf(own);
  const number = ++journal.session.turns;
  const short = isReminder ? 'thanks' : resumes ? 'assent' : shortKind(own, statements);
  const last = journal.messages.at(-1);
  const said = last?.role === 'agent' ? last.text : '';
  const offer = own.length < 80 && !resumes ? questionBefore(own, said) : undefined;
  const about = event.about ? keptLine(journal, event.about, 300) : offer;
  const asked = event.via === 'prompt' && statements[0] ? questionAnsweredBy(statements[0].text, said) : undefined;
  const text = resumes ? RESUMPTION : requestText(own.trim() ? own : whole, statements);

  const turn: Turn = {
    line: at.line,
    time: at.time,
    number,
    via: event.via,
    text,
    about,
    short,
    usedBefore: journal.context?.used,
  };
  append(journal.turns, turn, 160, (it) => (it.number <= 3 ? Infinity : it.number - (it.short ? 80 : 0)));
  journal.session.promptedAt = at.time;
  remember(journal, {
    line: at.line,
    time: at.time,
    role: 'human',
    text: resumes ? RESUMPTION : clip(own.trim() ? own : whole, 4000),
    turn: number,
    via: event.via,
  });
  if (journal.session.parent || short === 'assent' || short === 'thanks') return;

  const telling = (it: Statement, index: number): boolean =>
    index < 40 || it.force > 0.6 || index >= statements.length - 5;
  for (const statement of statements.filter(telling)) {
    const entry = {
      line: at.line,
      time: at.time,
      ...statement,
      turn: number,
      about: event.via === 'answer' ? about : statement === statements[0] ? asked : undefined,
    };
    const repeated = statement.force >= 1 ? journal.statements.findIndex((it) => it.text === statement.text) : -1;
    // A rule said over and over is kept at its first place, which a rewind cannot reach, and at its newest.
    const again = repeated < 0 ? -1 : journal.statements.findLastIndex((it) => it.text === statement.text);
    if (again > repeated) journal.statements.splice(again, 1);
    append(journal.statements, entry, 800, (it) =>
      it.force >= 1 || it.lifts ? Infinity : it.force + 1 / (1 + (number - it.turn) / 40),
    );
  }
}

function shortKind(text: string, statements: Statement[]): Turn['short'] {
  const onlyRules = statements.length > 0 && statements.every(({ force }) => force >= 1);
  return shortReplyKind(text) ?? (onlyRules ? 'rules' : undefined);
}

/** A short prompt whole; of a long one, the human's own sentences from its start and its end. */
function requestText(text: string, statements: Statement[]): string {
  const line = oneLine(text.slice(0, 2000));
  if (line.length <= 600 || statements.length === 0) return clip(line, 600);
  const prose = statements.map((it) => it.text);
  const all = prose.join(' ');
  return all.length <= 600 || prose.length < 2 ? clip(all, 600) : `${clip(all, 420)} ${clip(prose.at(-1) ?? '', 180)}`;
}
