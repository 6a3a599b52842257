import type { At, Journal, Reply } from '../journal';
import { claimsOf } from '../language/claims';
import { lazily } from './lazily';

/** What is left after a cut. A quarter as much again may gather before the next one. */
const KEPT = { replies: 480, characters: 200_000 };
const WEIGHED_EVERY = 10;
const NEWEST_REPLIES = 30;
const RECENT_REPLIES = 150;
const OPENING_TURNS = 30;

/** Keeps a reply or a plan. It is split into claims only if it is still there when those are asked for. */
export function keepReply(journal: Journal, text: string, { line, time }: At, plan?: Reply['plan']): Reply {
  const entry = { line, time, turn: journal.session.turns, length: text.length, plan };
  const reply = lazily(entry, 'claims', () => claimsOf(text));
  const { replies } = journal;
  if (replies.push(reply) % WEIGHED_EVERY === 0 && isOverfull(replies)) journal.replies = bestOf(replies);
  return reply;
}

function isOverfull(replies: Reply[]): boolean {
  const characters = replies.reduce((sum, { length }) => sum + length, 0);
  return Math.max(replies.length / KEPT.replies, characters / KEPT.characters) >= 1.25;
}

function bestOf(replies: Reply[]): Reply[] {
  const newestPlan = replies.findLast(({ plan }) => plan);
  const ranked = replies
    .map((reply, index) => ({
      reply,
      rank: reply === newestPlan ? Infinity : promiseOf(reply, replies.length - index),
    }))
    .reverse()
    .sort((one, other) => other.rank - one.rank);
  let room = KEPT.characters;
  const best = ranked.slice(0, KEPT.replies).filter(({ reply }) => (room -= reply.length) >= 0);
  const staying = new Set(best.map(({ reply }) => reply));
  return replies.filter((reply) => staying.has(reply));
}

/** What a reply promises without being read: answers and long reports, above all those that set the session's course. */
function promiseOf({ closes, plan, length, turn }: Reply, placeFromEnd: number): number {
  if (placeFromEnd <= NEWEST_REPLIES) return 5;
  if (closes && turn <= OPENING_TURNS) return 4;
  if (placeFromEnd <= RECENT_REPLIES) return 3;
  if (closes || plan || length >= 700) return 2;
  return length >= 200 ? 1 : 0;
}
