import { isResumeText, RESUMPTION } from '../fold/our-texts';
import type { At, Journal } from '../journal';
import { asReplyTo, ownWordsOf, repliedToIn } from '../language/offers';
import { pattern } from '../language/patterns';
import { shortReplyKind } from '../language/prompt';
import type { Inheritance, Item, Request, Rule } from '../ledger';
import { overlap, wordsOf } from '../words';
import { requestsOf } from './requests';
import { isFollowedByOtherWork } from './rules';

const CARRIES_ON = pattern`^(?:also|and|but|btw)\b|^[^.?!]{0,30}\b(?:continue|resume|carry on|pick (?:it |this )?up|keep going|go on|
  proceed|finish)(?:[\s,.!?]{0,4}$| (?:it|this|that|up|from|where|what|with (?:it|that)|(?:with )?the (?:work|task|plan|rest))\b)`;
const OFFERS_TO = /\b(?:continue|resume|carry on|pick (?:it |this )?up|proceed|finish)\b/i;
const NEEDS_NO_EDIT = pattern`^(?:(?:please|now|ok|can you|could you),? ){0,3}(?:why|what|which|where|who|how|is|are|does|review|explain|
  find|check|investigate|compare|list|summari[sz]e|tell|measure|profile|analy[sz]e|run|push|deploy)\b`;
const NEEDS_EDIT = /\b(?:fix|add|implement|write|update|change|remove|delete|rename|make|refactor|commit)\b/i;
const RECAPS = pattern`\b(?:resum\w{1,5}|block|record|checkpoint|left off|(?:earlier|previous|last) session|caught up|ready|request|task|
  you asked|next|not yet|still|I(?:['’]ll| will| can|['’]ve read| have read)|let me)\b|[?？]\s{0,4}$`;
/** An open request gives way to this many others. */
const OTHER_REQUESTS = 3;

/**
 * The earlier sessions' requests, then this one's. One that was left open is done once the agent, told to carry on, has
 * worked and answered: an answer alone may only say that it has read the block. Work on something else supersedes it.
 */
export function requestsAcross(inherited: Inheritance, journal: Journal): Request[] {
  const { id } = journal.session;
  // Once this session has saved, it inherits from that save, which holds its own conclusions. They are drawn anew.
  const earlier = (inherited.requests ?? [])
    .filter(({ text, source }) => source.session !== id && !isResumeText(text))
    .map((it): Request =>
      it.settledIn === id ? { ...it, status: 'open', outcome: undefined, settledIn: undefined } : it,
    );
  const saved = inherited.requests?.find(
    ({ source }) => source.session === id && source.line === journal.turns[0]?.line,
  );
  const seeded = journal.seeds.find(({ marks }) => marks.length > 0)?.line ?? 0;
  const question = inherited.questions?.at(-1)?.text ?? repliedToIn(saved?.text ?? '');
  const own = requestsOf(question ? withQuestionAnswered(journal, question, seeded) : journal);
  const work = [...journal.touches.filter(({ action }) => action !== 'read'), ...journal.commits];
  const left = earlier.filter(({ status }) => status === 'open');
  const isWorkedOn = (request: Request): boolean =>
    request.outcome
      ? work.some((it) => isDuring(it, request)) || answersWithoutEdits(request, left, journal)
      : !!request.worked;
  const kept: Request[] = [];
  let fate: Partial<Request> = {};
  let isOpen = left.length > 0;
  const since = earlier.slice(earlier.findLastIndex(({ status }) => status === 'open') + 1);
  let others = since.filter(({ text }) => !carriesOn(text)).length;
  for (const request of own) {
    const { text, status, outcome, worked } = request;
    const isBare = text === RESUMPTION || shortReplyKind(text) === 'assent';
    const isIdle = text === RESUMPTION && !isWorkedOn(request);
    const bears = isOpen && (outcome?.source.line ?? Infinity) > seeded;
    if (!isIdle && !(bears && isBare)) kept.push(request);
    if (!bears || isIdle) continue;

    if (isBare || carriesOn(text, question)) {
      if (worked) fate = { worked };
      if (status === 'done' && (isBare || isWorkedOn(request))) fate = { ...fate, status, outcome };
    } else if (isAddition(request, journal)) {
      continue;
    } else if (worked || fate.worked || ++others >= OTHER_REQUESTS) {
      fate = { ...fate, status: 'superseded' };
    }
    isOpen = fate.status === undefined;
  }
  if (fate.status) fate.settledIn = id;
  return [...earlier.map((it) => (it.status === 'open' ? { ...it, ...fate } : it)), ...kept];
}

function isDuring({ line }: At, { source, outcome }: Request): boolean {
  return line > source.line && line <= (outcome?.source.line ?? Infinity);
}

/**
 * True where all that was left open asks for no edit, and the agent used its tools and then spoke of that matter. A
 * recap of the block speaks of it too, so any word of the block, or of work to come, leaves the request open.
 */
function answersWithoutEdits(request: Request, left: Request[], journal: Journal): boolean {
  const { touches, runs, steps, claims, messages } = journal;
  const line = request.outcome?.source.line;
  const answer =
    messages.find((it) => it.line === line)?.text ??
    claims.flatMap((it) => (it.line === line ? it.text : [])).join('\n');
  const words = wordsOf(answer);
  const isAnswered = ({ text, worked }: Request): boolean =>
    !worked && NEEDS_NO_EDIT.test(text) && !NEEDS_EDIT.test(text) && overlap(wordsOf(text), words) >= 0.3;
  const hasLooked = [...touches, ...runs, ...steps].some((it) => isDuring(it, request));
  return left.length > 0 && left.every(isAnswered) && hasLooked && !RECAPS.test(answer) && !OFFERS_TO.test(answer);
}

/** It says so, agrees to the agent's offer to, or answers the question at which the work had stopped. */
function carriesOn(text: string, question?: string): boolean {
  const words = ownWordsOf(text);
  const agrees = shortReplyKind(words) === 'assent' && OFFERS_TO.test(text);
  return agrees || CARRIES_ON.test(words) || (!!question && text === asReplyTo(words, question));
}

function isAddition({ source }: Request, { turns }: Journal): boolean {
  return turns.some(({ line, via }) => line === source.line && via !== 'prompt');
}

/** An inherited rule that was given for one task ends, as the session's own do, when other work follows that task. */
export function withTasksEnded(rules: Rule[], requests: Request[], session: string): Rule[] {
  const isOver = ({ source }: Item): boolean => {
    const at = requests.findLastIndex((it) => it.source.session === source.session && it.source.line <= source.line);
    const task = requests[at];
    if (task?.status !== 'done') return false;
    const later = requests.slice(at + 1).filter(({ text }) => text !== RESUMPTION && !carriesOn(text));
    return isFollowedByOtherWork(task, later);
  };
  return rules.map((rule) =>
    rule.scope === 'task' && rule.status === 'active' && rule.source.session !== session && isOver(rule)
      ? { ...rule, status: 'ended' }
      : rule,
  );
}

/** A short first message, sent before the agent has spoken, answers the question that the earlier session ended on. */
function withQuestionAnswered(journal: Journal, question: string, seeded: number): Journal {
  const [first, ...later] = journal.turns;
  if (!first || first.about || first.text === RESUMPTION || first.text.length >= 80) return journal;
  if ((first.answer?.line ?? Infinity) < seeded) return journal;
  return { ...journal, turns: [{ ...first, about: question }, ...later] };
}
