import type { At, Job, Journal, Turn } from '../journal';
import { asReplyTo, closingQuestion } from '../language/offers';
import { pointsBack } from '../language/prompt';
import type { Item, Message, Question, Request } from '../ledger';
import { clip } from '../text';
import { wordsOf } from '../words';
import { conceded } from './facts';
import { itemOf } from './item';

const LONGEST_ACKNOWLEDGEMENT = 400;

/** A turn that asks for work, and what became of it. */
export interface Asked extends Pick<Request, 'text' | 'status'> {
  turn: Turn;
  answer?: Turn['closing'];
}

export function requestsOf(journal: Journal): Request[] {
  const corrections = conceded(journal);
  const edits = journal.touches.filter(({ action }) => action !== 'read').map(({ line }) => line);
  return askedIn(journal).map(({ turn, text, status, answer }, index, all) => {
    const end = all[index + 1]?.turn.line ?? Infinity;
    return {
      ...itemOf(journal, 'request', text, turn),
      status,
      ...(answer && { outcome: itemOf(journal, 'outcome', answer.text, answer) }),
      ...(corrections.has(turn.number) && { corrects: true }),
      ...(isAcknowledged(turn, journal) && { acknowledged: true }),
      ...(edits.some((line) => line > turn.line && line < end) && { worked: true }),
    };
  });
}

/**
 * A request is open until the agent closes a turn with an answer. One that the human broke off for something else is
 * superseded; "continue", a queued message, a refusal and an answer leave it open.
 */
export function askedIn({ turns, session, touches, runs, steps, messages, jobs }: Journal): Asked[] {
  const all: Asked[] = [];
  let open: Asked[] = [];
  for (const [index, turn] of turns.entries()) {
    const next = turns[index + 1];
    const isWorkedOn = (): boolean =>
      (!next && !turn.answer && session.activity === 'busy') ||
      [touches, runs, steps].flat().some(({ line }) => line > turn.line && line < (next?.line ?? Infinity));
    if (asksForWork(turn, open.length > 0, isWorkedOn)) {
      const corrects = /^(?:no|wait|oh|also|and|but|sorry|btw)\b/i.test(turn.text);
      if (turn.via === 'prompt' && !corrects) open = settle(open, 'superseded');
      const asked: Asked = { turn, text: wording(turn), status: 'open' };
      all.push(asked);
      open.push(asked);
    }
    const rests = next ? next.via === 'prompt' : session.activity === 'idle' || asksLast(messages.at(-1), turn);
    const isLastWord = rests && turn.answer && !turn.answer.unfinished && !wasWokenByOldJob(turn, next, jobs);
    const answer = isLastWord ? turn.answer : turn.closing;
    if (answer) open = settle(open, 'done', answer);
  }
  return all;
}

/** What the agent then says is about that job, and does not replace its answer. */
function wasWokenByOldJob({ closing, line }: Turn, next: Turn | undefined, jobs: Job[]): boolean {
  const isWithin = (it?: At): boolean => !!it && it.line > line && it.line < (next?.line ?? Infinity);
  return !!closing && !jobs.some(isWithin) && jobs.some(({ ended }) => isWithin(ended));
}

/** Some agents mark the end of a turn late, but one that has just asked the human something is waiting. */
function asksLast(message: Message | undefined, { answer }: Turn): boolean {
  return !!message && message.line === answer?.line && /[?？]\s*$/.test(message.text);
}

function isAcknowledged({ text, answer, line }: Turn, { runs, touches, replies }: Journal): boolean {
  if (!answer || answer.text.length > 120 || /[?？]/.test(text)) return false;
  // The answer's text is only how it began.
  if (replies.some((it) => it.line === answer.line && it.length > LONGEST_ACKNOWLEDGEMENT)) return false;
  const between = (it: At): boolean => it.line > line && it.line < answer.line;
  return answer.line - line <= 6 && !runs.some(between) && !touches.some(between);
}

/** A bare "go on" to an agent at rest is a request where it answers an offer, or work came of it or still may. */
function asksForWork(turn: Turn, busy: boolean, isWorkedOn: () => boolean): boolean {
  if (turn.via === 'answer' || turn.short === 'thanks') return false;
  return turn.short === 'assent'
    ? !busy && (turn.about !== undefined || isWorkedOn())
    : !(turn.short === 'rules' && busy);
}

function wording({ text, about, via, short }: Turn): string {
  if (!about || (via !== 'refusal' && short === 'rules')) return text;
  if (via === 'refusal') return text.length < 60 ? `${text} (refusing: ${clip(about, 80)})` : text;
  // People open a new request with "ok" as readily as an answer.
  const leans = pointsBack(text.replace(/^ok(?:ay)?\W+/i, ''));
  const replies = short === 'assent' || /^(?:\d|ye[sp]\b|yeah\b)/i.test(text) || wordsOf(text).size < (leans ? 4 : 2);
  return replies && !/\?$|^(?:can|could) /i.test(text) ? asReplyTo(text, about) : text;
}

function settle(open: Asked[], status: Asked['status'], answer?: Asked['answer']): Asked[] {
  for (const asked of open) Object.assign(asked, { status, answer });
  return [];
}

/** The first request that says enough to be one. */
export function goalOf(journal: Journal): Item | undefined {
  const isWorkedOn = (line: number): boolean => journal.touches.some((it) => it.line > line);
  const asks = journal.turns.filter(({ short, via }) => !short && via !== 'answer');
  const [first, ...next] = asks.slice(0, 3).filter(({ text }) => text.length >= 20 && !/^\/\S+$/.test(text));
  // A short opening question often only clears the way for the real request.
  const preliminary = first && first.text.length < 80 && /^(?:do|are|is|have) .*\?/i.test(first.text);
  const real = preliminary ? next.find(({ text }) => text.length > 80) : undefined;
  // A lone prompt that reads as a rule throughout is what the agent works on all the same.
  const turn =
    real ?? first ?? asks[0] ?? journal.turns.find(({ short, line }) => short === 'rules' && isWorkedOn(line));
  // A bare slash command says less than the plan that came of it.
  const wordless = !turn || /^\/\S+$/.test(turn.text);
  const plan = journal.plans.find(({ approved, line }) => approved && (wordless || line <= turn.line));
  if (plan?.title) return itemOf(journal, 'goal', plan.title, plan);
  return turn && itemOf(journal, 'goal', turn.text, turn);
}

export function questionsOf(journal: Journal): Question[] {
  const turn = journal.turns.at(-1);
  const asked = journal.questions.filter(({ line }) => line > (turn?.line ?? 0));
  const last = journal.messages.at(-1);
  // An agent that asks itself a question and announces its next step is waiting for nobody.
  const goesOn = turn?.answer?.unfinished && journal.session.activity === 'busy';
  const closing = last && last.line === turn?.answer?.line && !goesOn ? closingQuestion(last.text) : undefined;
  if (last && closing) asked.push({ line: last.line, time: last.time, ...closing });
  return asked.map((it) => ({ ...itemOf(journal, 'question', it.text, it), options: it.options }));
}
