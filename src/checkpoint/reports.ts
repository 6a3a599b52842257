import { AHEAD } from '../ledger/language/claims';
import { cue } from '../ledger/language/patterns';
import { pointsBack } from '../ledger/language/prompt';
import { splitSentences } from '../ledger/language/sentences';
import type { Fact, Ledger, Request } from '../ledger/ledger';
import { wordsIn } from '../ledger/words';
import { lineOf } from './line';
import { ageIn, PASSING_STATE } from './ranking';

const DID = new Set(
  `added built changed committed completed converted created deleted deployed documented extracted filed finished fixed
  implemented installed landed logged made merged migrated moved opened published pushed refactored released removed
  renamed replaced restored reverted rewritten rewrote shipped split switched updated upgraded written wrote`.split(
    /\s+/,
  ),
);
const FIRST_VERB = cue`^(?:(?:done|fixed)\W{1,3}(?:and )?)?(?:(?:i|we)(?:['’]ve| have)? )?
  (?:(?:also|now|just|successfully|\w+ed and) )?(?:\w+-)?(\w+)`;
const IS_DONE = cue`^[^.:;,]+ (?:is|are|has been|have been) (?:now \w+ed|(?:now )?(?:fixed|done|implemented|merged|committed|pushed|complete|in place))\b|
  ^[^。]+(?<!了解|承知)しました`;
/** A new state of things, which is a report only where it opens the answer to a turn with edits. */
const IS_SO_NOW = /^[^.:;,?]*\b(?:now (?!run|try|let|you|i )\w|is back to|no longer)/;
const NOT_SO = cue`\b(?:no|nothing|none|neither|if|once|when|until|unless|whether|after|before)\b[^.:;,]* (?:is|are|has|have) |
  \bnow (?:block|fail|stall|requir|need)(?:ed|e?s)`;
/** "Updated rule: …" names a text, and need not mean that anything was updated. */
const LABEL = /^\w+ \w+:/;
const NEXT = cue`^next\b(?! (?:time|run|to)\b)|\bnext (?:\S+ )?(?:step|move|task)|\b(?:i['’]d|i would) [^.]{1,80} next\b|
  ^(?:remaining(?: work| steps| tasks)?|still to do|left to do|what['’]s (?:left|next)|follow-ups?|(?:so )?(?:my )?recommendation):|^次のステップ`;
export const ON_THE_WAY = /\bI(?:['’]ve| have) got\b|\bI['’](?:ll|m \w+ing)\b/;
const AWAITS =
  /\b(?:once|when|after)\b.{0,80}\b(?:passes|lands?|finish(?:es)?|completes?|comes? back|green|reports?)\b/i;
const SHORTEST_DIAGNOSIS = 60;
/** This many of the last requests hold what is believed now. */
const LATEST_REQUESTS = 4;

/** Of each answer that reports finished work, the first sentence that says what was done. */
export function headlinesOf<Said extends Fact>(facts: Said[], ledger: Ledger): Said[] {
  const age = ageIn(ledger);
  const headlines: Said[] = [];
  for (const [index, fact] of facts.entries()) {
    const { setting, disputed, source, text, lead } = fact;
    if (setting !== 'answer' || disputed) continue;
    if (headlines.at(-1)?.source.line === source.line) continue;
    const request = ledger.requests.at(-1 - age(source));
    // With no edit to bear it out, a verb deep in an answer, or in the answer to a question, may tell of others' work.
    const opens = facts[index - 1]?.source.line !== source.line;
    const isOwnWork = request && (request.worked || (opens && !isQuestion(request) && !LABEL.test(text)));
    const own = lead ? text.slice(lead.length + 2) : text;
    if (!isOwnWork || looksAhead(fact)) continue;
    if (!splitSentences(own).some((it, place) => saysDone(it, opens && place === 0 && !!request.worked))) continue;
    // It may be shown without its request, so it has to name what it is about.
    if (wordsIn(fact).size >= (pointsBack(own) ? 6 : 3)) headlines.push(fact);
  }
  return headlines;
}

export function reportsWork({ text }: Fact): boolean {
  return saysDone(text, true);
}

function saysDone(sentence: string, followsEdits: boolean): boolean {
  const opening = sentence.slice(0, 90).toLowerCase();
  if (DID.has(FIRST_VERB.exec(opening)?.[1] ?? '')) return true;
  return (IS_DONE.test(opening) || (followsEdits && IS_SO_NOW.test(opening))) && !NOT_SO.test(opening);
}

/** True for an aside that tells only what the agent was about, or how things stood while it was. */
export function isOfTheMoment({ setting, kind, announces, text }: Fact): boolean {
  if (setting !== 'aside' || (kind !== 'result' && kind !== 'next')) return false;
  return !!announces || ON_THE_WAY.test(text.slice(0, 30)) || PASSING_STATE.test(text) || AWAITS.test(text);
}

export function isQuestion({ worked, text }: Request): boolean {
  return !worked && /[?？]|^(?:what|why|how|where|which|who)\b/i.test(text);
}

export function proposesNext({ setting, text }: Fact): boolean {
  return setting === 'answer' && NEXT.test(text.toLowerCase());
}

/** True for what must not stand among the things done, though a report says it. */
export function looksAhead(fact: Fact): boolean {
  return fact.kind === 'next' || AHEAD.test(fact.text) || proposesNext(fact);
}

/** The cause that the agent named last, where that is recent and neither work nor an objection has come of it. */
export function openDiagnosis<Said extends Fact>(facts: Said[], headlines: Fact[], ledger: Ledger): Said | undefined {
  const cause = facts.findLast(({ kind, by }) => kind === 'cause' && by === 'agent');
  if (!cause || cause.disputed || cause.text.length < SHORTEST_DIAGNOSIS) return undefined;
  const age = ageIn(ledger)(cause.source);
  const asked = ledger.requests.at(-1 - age)?.source.line ?? 0;
  const work = [...headlines, ...ledger.files, ...ledger.commits];
  return age < LATEST_REQUESTS && work.every((it) => lineOf(it) < asked) ? cause : undefined;
}

/** True while nothing that may have taken or dropped a proposal has followed it: no edit, commit or answer. */
export function stillStands({ source, disputed }: Fact, { files, commits, requests, facts }: Ledger): boolean {
  const answers = facts.filter(({ setting }) => setting === 'answer');
  const events = [...files, ...commits, ...answers, ...requests.flatMap(({ outcome }) => outcome ?? [])];
  return !disputed && events.every((it) => lineOf(it) <= source.line);
}
