import type { FactKind } from '../ledger';
import { clip } from '../text';
import { pattern } from './patterns';
import { sentencesOf, type Sentence } from './sentences';

export interface Claim {
  text: string;
  lead?: string;
  kind: FactKind;
  worth: number;
}

const PLEASANTRY = pattern`^(?:(?:perfect|good observation|great|excellent|good|nice|ok(?:ay)?|alright|sure|got it|understood|right|yes|
  ah|i see|interesting|thanks|(?:you['’]re|you are) (?:absolutely )?(?:right|correct)|
  (?:good|great|excellent|fair) (?:point|catch|question|idea|call|news|find))(?:[!.,:]| [-–—])\s*)+`;

const NARRATION = pattern`^(?:(?:now|next|first|then|so|but|also|finally|actually|wait),? ){0,2}
  (?:let me|let['’]s|i(?:['’]ll| will| need to| should| want to|['’]m going to| am going to|['’]m (?:\w+ )?\w+ing)|
  (?:checking|running|reading|looking|updating|adding|waiting)\b|now (?:add|update|run|fix|create|check)\b)`;

const SMALL_TALK = pattern`^(?:let me know|feel free|hope th|anything else|is there anything|here(?:['’]s| is| are)\b.{0,50}[:.]$|
  (?:now )?i (?:now )?(?:have|understand|see) (?:a |the |enough|what|how|all|every).{0,50}$)`;

const CUES: [FactKind, number, RegExp][] = [
  [
    'dead-end',
    2,
    pattern`\b(?:(?:did|does|wo|would|do)(?:n['’]t| not) (?:work|help|survive|apply)|ruled? out|dead end|reverted|
      abandon|gave up|no effect|not (?:viable|reliable|stable|feasible|the (?:cause|problem|issue))|fragile|red herring|
      (?:i|that|this) was wrong|flaky|rejected)`,
  ],
  [
    'cause',
    2,
    pattern`\b(?:root cause|caused by|culprit|(?:the|real|actual) (?:bug|issue|problem|cause|reason|failure)(?: here)?(?: is| was|:)|
      (?:fail|break|broke|happen|crash)\w* because|turn(?:s|ed) out|theory|suspicion|never used)|原因`,
  ],
  [
    'gotcha',
    1.6,
    pattern`\b(?:caveat|gotcha|limitation|beware|workaround|note that|blocker|block(?:s|ed)\b|denied|lacks?\b|sandbox|
      not (?:writable|supported|available|allowed|installed)|can(?:['’]t|not)\b|mismatch|only works|broken|permission)|制限|注意|壊れ|失敗|エラー|できな|无法|错误`,
  ],
  [
    'next',
    1.4,
    pattern`\b(?:next steps?|remain(?:s|ing)\b|still (?:needs?|to|has|running|open)|not yet|ha(?:ve|s)(?:n['’]t| not) (?:been|yet)|
      to-?do\b|follow-up|recommend|left to do|i would\b|uncommitted)`,
  ],
  [
    'decision',
    1.5,
    pattern`\b(?:decid|decision|cho(?:se|sen)\b|instead of|rather than|go(?:ing)? with|deliberately|intentionally|on purpose|
      by design|trade-?off|stays?\b|(?:keep|kept)\b|no longer|now (?:uses|only|\w+s)\b|unchanged|must\b|defaults?\b|the fix\b)|方針|決定`,
  ],
  [
    'link',
    1.6,
    pattern`https?://\S{1,200}/(?:pull|issues?|merge_requests|browse)/|\b(?:PR|issue|pull request) \W?#?\d|\b(?:logged|filed|tracked) (?:as|in) \w+-\d`,
  ],
  [
    'number',
    1,
    pattern`\b\d[\d,.]{0,12} ?(?:%|ms\b|[kmg]i?b\b|x\b|/\d|(?:\w{1,20} )?(?:tests|seconds|minutes|errors|checks|issues|rows|lines|passed))`,
  ],
];

const WAY_ROUND =
  /^(?:let me|i['’](?:ll|m)|i will|i need to) (?:\w+ )?(?:us(?:e|ing)|switch|fall|fix|updat|re-?run|retry|work)/i;
const REASON = /\b(?:because|since|so that|so (?:the|it|i|we)|otherwise|which means)\b/i;
const OUTCOME = pattern`\b(?:implemented|fixed|added|removed|deleted|created|replaced|merged|pushed|renamed|moved|
  pass(?:es|ed|ing)?|green|done|complete|verified|confirmed|found)\b`;
const SPECIFIC = /`[^`]{1,200}`|\b[a-z]{1,30}[A-Z_]\w|#\d|\b[A-Z]{2,10}-\d|\w[/.]\w{2}|\b\d{2}/g;

/** The sentences of an agent's message that say something, without its pleasantries and its running commentary. */
export function claimsOf(message: string): Claim[] {
  const claims: Claim[] = [];
  let obstacle: Claim | undefined;
  for (const [index, sentence] of sentencesOf(message, true).entries()) {
    // What the agent does about an obstacle belongs with it: that is the workaround.
    if (obstacle && WAY_ROUND.test(sentence.text)) {
      obstacle.text += ` ${clip(sentence.text, 200).replace(/:$/, '.')}`;
      obstacle = undefined;
      continue;
    }
    const claim = claimOf(sentence, index);
    if (claim) claims.push(claim);
    obstacle =
      claim && ['gotcha', 'dead-end', 'cause'].includes(claim.kind) && claim.text.length < 200 ? claim : undefined;
  }
  return claims;
}

function claimOf(sentence: Sentence, index: number): Claim | undefined {
  const text = sentence.text
    .replace(PLEASANTRY, '')
    .replace(/(?<=\b(?:for|to|of|with|by|is|are|includes?)):$/, ' …')
    .replace(/:$/, '.');
  if (text.length < (sentence.listed ? 8 : 16) || text.endsWith('?') || SMALL_TALK.test(text)) return undefined;
  const lead = /^(?:summary|overview|context|details|results?|here\b.*|let me.*|changes(?: made)?)$/i.test(
    sentence.lead ?? '',
  )
    ? undefined
    : sentence.lead?.replace(PLEASANTRY, '');
  const reasoned = REASON.test(text);
  const narrated = NARRATION.test(text);
  const looks = text.length < 90 || /^(?:now,? )?let me/i.test(text);
  if (narrated && looks && !reasoned && !text.includes('`')) return undefined;

  const own = CUES.find(([, , cue]) => cue.test(text));
  const cue = own ?? (lead ? CUES.find(([, , it]) => it.test(lead)) : undefined);
  const specifics = Math.min(3, text.match(SPECIFIC)?.length ?? 0);
  const promise =
    1 + (cue?.[1] ?? 0) * (own ? 1 : 0.6) + specifics * 0.3 + (reasoned ? 0.6 : 0) + (OUTCOME.test(text) ? 0.5 : 0);
  const worth =
    (promise + (index === 0 ? 0.6 : 0)) *
    (narrated || (specifics === 0 && !lead && /^[ -~]{0,36}$/.test(text)) ? 0.5 : 1);
  const kind = own && !narrated ? own[0] : cue?.[0] === 'next' ? 'next' : 'result';
  return { text, ...(lead ? { lead } : {}), kind, worth: Math.round(worth * 10) / 10 };
}

/** True when a message ends by announcing more work, so that it is not the turn's answer. */
export function announcesWork(message: string): boolean {
  if (message.length > 700 || message.trimEnd().endsWith('```')) return false;
  const last = sentencesOf(message, false).at(-1)?.text.replace(PLEASANTRY, '') ?? '';
  return /[:：]$/.test(last) || (NARRATION.test(last) && !SMALL_TALK.test(last));
}

const OFFER = /^(?:if you(?: want|['’]d like| would like)|i can (?:also|now)|say the word)/i;

/** The question or offer that a message ends on, with the options listed beside it. */
export function closingQuestion(message: string): { text: string; options: string[] } | undefined {
  const sentences = sentencesOf(message, false).slice(-8);
  const at = sentences.findLastIndex(({ text }) => /[?？]$/.test(text) || OFFER.test(text));
  const question = sentences[at];
  const after = sentences.slice(at + 1);
  if (!question || after.filter(({ listed }) => !listed).length > 1 || SMALL_TALK.test(question.text)) return undefined;
  const chooses = /\b(?:which|options?|prefer)\b/i.test(question.text);
  const near = after.length === 0 && chooses ? sentences.slice(0, at) : after;
  return { text: question.text, options: near.filter(({ listed }) => listed).map(({ text }) => text) };
}
