import type { FactKind } from '../ledger';
import { clip } from '../text';
import { compiledOnce, cue, pattern } from './patterns';
import { passagesOf, type Passage } from './passages';
import { sentencesOf } from './sentences';
import { worthOf, type Reading } from './worth';

export interface Claim {
  text: string;
  lead?: string;
  kind: FactKind;
  worth: number;
  /** It opens a message in which the agent accepts that the user corrected it. */
  concedes?: true;
  /** It cannot be understood without the words before it. */
  leans?: true;
  /** It tells what the agent is about to do. */
  announces?: true;
}

const PLEASANTRY = pattern`^(?:(?:perfect|great|excellent|good|nice|ok(?:ay)?|alright|sure|got it|understood|right|
  ah|i see|interesting|thanks|(?:you['’]re|you are) (?:absolutely )?(?:right|correct)|
  (?:good|great|excellent|fair|interesting|that['’]s an? \w+) (?:point|catch|question|idea|call|news|find|observation|distinction))(?:[!.,:]| [-–—])\s*(?:and )?)+`;

const NARRATION = pattern`^(?:(?:now|next|first|then|so|but|also|finally|actually|wait|meanwhile|while [\w ]{1,30},),? ){0,2}
  (?:let me|let['’]s|i(?:['’]ll| will| need to| should| want to|['’]m going to| am going to|['’]m (?:\w+ )?\w+ing)|
  (?:checking|running|reading|looking|updating|adding|waiting|launching|committing|verifying|writing|starting)\b|
  (?:now|and|first),? (?:add|update|run|fix|create|check|remove|replace)\b|step \d)`;

export const SMALL_TALK = pattern`^(?:let me know|feel free|hope th|anything else|is there anything|here(?:['’]s| is| are)\b.{0,50}[:.]$|
  (?:now )?i (?:now )?(?:have|understand|see) (?:a |the |enough|what|how|all|every|gathered)[^:]{0,100}$)`;

const cues = compiledOnce<FactKind>([
  [
    'dead-end',
    cue`\b(?:(?:did|does|wo|would|do)(?:n['’]t| not) (?:work|help|survive|apply)|ruled? out|dead end|reverted|
      abandon|gave up|no effect|not (?:viable|reliable|stable|feasible|the (?:cause|problem|issue))|fragile|red herring|
      (?:i|that|this) was wrong|flaky|rejected)`,
  ],
  [
    'cause',
    cue`\b(?:root cause|^cause\b|caused by|culprit|introduced the (?:bug|regression)|(?:the|real|actual) (?:bug|issue|problem|cause|reason|failure)(?: here)?(?: is| was|:)|
      (?:fail|break|broke|happen|crash)\w* because|turn(?:s|ed) out|theory|suspicion|never used)|原因`,
  ],
  [
    'gotcha',
    cue`\b(?:caveat|gotcha|limitation|beware|workaround|note that|blocker|block(?:s|ed)\b|denied|lacks?\b|sandbox|
      not (?:writable|supported|available|allowed|installed)|can(?:['’]t|not)\b|mismatch|only works|broken|permission)|制限|注意|壊れ|できな|无法`,
  ],
  [
    'next',
    cue`\b(?:next steps?|remain(?:s|ing)\b|still (?:needs?|to|has|running|open)|not yet|ha(?:ve|s)(?:n['’]t| not) (?:been|yet)|
      to-?do\b|follow-up|recommend|left to do|i would\b|uncommitted)`,
  ],
  [
    'decision',
    cue`\b(?:decid|decision|cho(?:se|sen)\b|instead of|rather than|go(?:ing)? with|deliberately|intentionally|on purpose|
      by design|trade-?off|stays?\b|(?:keep|kept)\b|no longer|now (?:uses|only|\w+s)\b|unchanged|must\b|defaults?\b|the fix\b)|方針|決定`,
  ],
  [
    'link',
    cue`https?://\S{1,200}/(?:pull|issues?|merge_requests|browse)/|\b(?:pr|issue|pull request) \W?#?\d|\b(?:logged|filed|tracked) (?:as|in) \w+-\d`,
  ],
  [
    'number',
    cue`\b\d[\d,.]{0,12} ?(?:%|ms\b|[kmg]i?b\b|x\b|/\d|(?:\w{1,20} )?(?:tests|seconds|minutes|errors|checks|issues|rows|lines|passed))`,
  ],
]);

/** "Now takes 90 ms instead of 340" reports a measurement, in the words of a change of behaviour. */
const NEW_FIGURE =
  /\bnow \w{1,20}s (\D{0,20}\d[\d,.]{0,12} ?(?:%|(?:ms|[kmg]i?b|x|seconds|minutes|rows)\b))(?:,? (?:instead of|rather than))?/;
const WAY_ROUND =
  /^(?:let me|i['’](?:ll|m)|i will|i need to) (?:\w+ )?(?:us(?:e|ing)|switch|fall|fix|updat|re-?run|retry|work)/i;
const REASON = /\b(?:because|since|so that|so (?:the|it|i|we)|otherwise|which means)\b/i;
const LOOKS =
  /^(?:now,? )?(?:let me|I need to) (?:\w+ )?(?:check|look|read|see|verify|explore|search|find|trace|examine|run)/i;
const DECORATION = /[✅🎉🚀✨] ?/gu;
const LEANS = /^(?:this|that|these|those|it|its|they|both|same|yes|no|not|or|which|otherwise|instead)\b/i;
const CONCESSION = pattern`^(?:\w+[,.!—–-]? ){0,3}(?:(?:you['’]re|you are|you were) (?:\w+ )?(?:right|correct)|good (?:catch|call|point)|fair (?:point|enough)|
  i was wrong|my (?:mistake|bad|apologies)|i (?:apologi[sz]e|misread|misunderstood|assumed)|sorry)\b`;
/** What is promised or expected, rather than so. */
export const AHEAD = /^(?:if|once) you\b|\b(?:i|we)(?:['’](?:d|ll)| will| would| can)\b/i;
const SAYS_NOTHING =
  /^(?:now|so|then|also|summary|overview|context|details|results?|here\b.*|let me.*|changes(?: made)?)$/i;

/** What an agent's message says, without its pleasantries and its running commentary. */
export function claimsOf(message: string): Claim[] {
  const claims: Claim[] = [];
  let obstacle: Claim | undefined;
  let opening: Claim | undefined;
  const passages = passagesOf(message);
  for (const [index, passage] of passages.entries()) {
    // What the agent does about an obstacle belongs with it: that is the workaround.
    if (obstacle && WAY_ROUND.test(passage.text) && (passage.text.length > 45 || passage.text.includes('`'))) {
      obstacle.text += ` ${clip(passage.text, 200).replace(/:$/, '.')}`;
      obstacle = undefined;
      continue;
    }
    const claim = claimOf(
      passage,
      claims.length === 0 ? 'opening' : index >= passages.length - 2 ? 'closing' : 'middle',
    );
    if (claim && opening && completes(claim, opening)) {
      opening.text += ` ${claim.text}`;
      opening.worth = Math.max(opening.worth, claim.worth);
      if (opening.kind === 'result') opening.kind = claim.kind;
      opening = obstacle = undefined;
      continue;
    }
    opening = claims.length === 0 ? claim : undefined;
    if (claim) claims.push(claim);
    obstacle = claim && claim.text.length < 200 && isObstacle(claim) ? claim : undefined;
  }
  if (claims[0] && CONCESSION.test(message.slice(0, 80))) claims[0].concedes = true;
  return claims;
}

/** "The bug is in the design." says little without the sentence after it. */
function completes(next: Claim, opening: Claim): boolean {
  const isBare = opening.text.length < 56 && /^[ -~’—]+[.!]$/.test(opening.text) && !/[`\d]/.test(opening.text);
  const explains = next.kind !== 'next' && !next.lead && !next.announces && !AHEAD.test(next.text);
  const isOneFact = opening.kind === 'result' || next.kind === 'result';
  return isBare && !opening.lead && !opening.announces && explains && isOneFact && next.text.length < 260;
}

function isObstacle({ kind, text }: Claim): boolean {
  return ['gotcha', 'dead-end', 'cause'].includes(kind) || /\bfail(?:s|ed|ing)\b|\bdoes(?: not|n['’]t)\b/.test(text);
}

function claimOf(passage: Passage, place: Reading['place']): Claim | undefined {
  const { form, stressed } = passage;
  const text = (form === 'table' ? passage.text : passage.text.replace(DECORATION, '').trim())
    .replace(PLEASANTRY, '')
    .replace(/(?<=[.!。]) [^.!?。`]{1,200}[?？]$/, '')
    .replace(/(?<=\b(?:for|to|of|with|by|is|are|because|that|includes?)):$/, ' …')
    .replace(/:$/, '.');
  if (text.length < (form === 'prose' ? 16 : 8) || /[?？]$/.test(text) || SMALL_TALK.test(text)) return undefined;
  const named = passage.lead?.replace(DECORATION, '').replace(PLEASANTRY, '');
  const lead = named && !SAYS_NOTHING.test(named) ? named : undefined;
  const narrated = NARRATION.test(text);
  const isCommentary = narrated && (LOOKS.test(text) || (text.length < 90 && !text.includes('`')));
  if (isCommentary && !REASON.test(text)) return undefined;

  const own = cueIn(text);
  const leadCue = !own && lead ? cueIn(lead) : undefined;
  const leans = !lead && LEANS.test(text);
  const worth = worthOf({ text, lead, form, stressed, place, cue: own, leadCue, narrated, leans });
  const kind = own && !narrated ? own : (own ?? leadCue) === 'next' ? 'next' : 'result';
  return { text, lead, kind, worth, leans: leans || undefined, announces: narrated || undefined };
}

function cueIn(text: string): FactKind | undefined {
  const lower = text.toLowerCase().replace(NEW_FIGURE, '$1');
  return cues().find(([, it]) => it.test(lower))?.[0];
}

/** True when a message ends by announcing more work, so that it is not the turn's answer. */
export function announcesWork(message: string): boolean {
  if (message.length > 700 || message.trimEnd().endsWith('```')) return false;
  const last = sentencesOf(message).at(-1)?.text.replace(PLEASANTRY, '') ?? '';
  return /[:：]$/.test(last) || (NARRATION.test(last) && !SMALL_TALK.test(last));
}

const FOREIGN_NARRATION = pattern`^(?:(?:ahora|agora|maintenant|jetzt|ora|теперь),? )?(?:voy a|vamos a|déjame|vou|je vais|ich werde|werde ich|сейчас я|давайте) |
  ^(?:现在|接下来)?(?:让我|我来|我将|我先)|(?<![りいてあ])ます[。:：]?$|겠습니다[.:]?$`;

/** True for another language's "I will". Only between two tool calls is it that: in an answer it may describe the result. */
export function announcesAbroad(passage: string): boolean {
  return FOREIGN_NARRATION.test(passage);
}
