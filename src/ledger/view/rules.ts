import { hasResumed, type Journal } from '../journal';
import { asReplyTo } from '../language/offers';
import { pointsBack } from '../language/prompt';
import type { Rule, RuleEdits } from '../ledger';
import type { Rulebook } from '../rulebook';
import { overlap, wordsIn, wordsOf } from '../words';
import { itemOf } from './item';
import { askedIn, type Asked } from './requests';
import { withEdits } from './rule-edits';

type Said = Journal['statements'][number];

const FORBIDS = /\b(?:not|never|no|avoid|stop|without)\b|n['’]t\b|\bdont\b/i;
const FRAMING =
  wordsOf(`always never avoid stop longer anymore forget ignore rule fine okay allowed feel free go ahead said
  earlier actually must ever yet going forward mind changed scratch instead rather keep make sure every`);
/** A rule that was given for one task outlasts at most this many others. */
const LONGEST_TASK = 5;
const LANGUAGE = /\b(?:answer|reply|respond|speak|talk)\b.{0,30}\bin (?:\w+(?:ish|ese|ian|ean)|french|german|dutch)\b/i;

/** The rules in the order given, each with what later messages and the user's edits made of it. */
export function rulesOf(journal: Journal, inherited: Rule[], edits: RuleEdits | undefined): Rule[] {
  const rules = new Map(inherited.map((rule) => [rule.id, { rule: { ...rule }, topic: topicOf(rule.text) }]));
  const active = new Set([...rules.values()].filter(({ rule }) => rule.status === 'active'));
  let asked: Asked[] | undefined;
  for (const said of journal.statements) {
    // An ordinary sentence can end only a rule that was tied to a task: "Commit it" after "Don't commit yet".
    const isOrdinary = said.force < 1 && !said.lifts;
    if (isOrdinary && said.text.length > 80) continue;
    const exposed = [...active].filter(({ rule }) => !isOrdinary || rule.scope === 'task');
    if (exposed.length === 0 && said.force < 1) continue;
    const topic = topicOf(said.text);
    for (const earlier of exposed) {
      const { rule } = earlier;
      const together = rule.source.line === said.line && rule.source.session === journal.session.id;
      if (together || !overturns(said, topic, rule, earlier.topic)) continue;
      rule.status = rule.scope === 'task' ? 'ended' : 'revoked';
      active.delete(earlier);
    }
    if (said.force < 1) continue;
    // "Don't set it" says nothing without the offer that it turns down.
    const about =
      said.about ?? (pointsBack(said.text) ? journal.turns.find(({ line }) => line === said.line)?.about : undefined);
    const text = about ? asReplyTo(said.text, about) : said.text;
    const rule: Rule = {
      ...itemOf(journal, 'rule', text, said),
      scope: said.forOneTask ? 'task' : 'lasting',
      status: 'active',
    };
    if (rule.scope === 'task' && taskIsOver(said.line, (asked ??= askedIn(journal)))) rule.status = 'ended';
    const [repeated, entry] = [rules.get(rule.id), { rule, topic }];
    if (repeated) active.delete(repeated);
    if (rule.status === 'active') active.add(entry);
    rules.delete(rule.id);
    rules.set(rule.id, entry);
  }

  const said = [...rules.values()].map(({ rule }) => rule);
  return edits ? withEdits(said, edits, journal) : said;
}

/** Undefined where the transcript alone does not give the rules, or where any new turn may end one with its task. */
export function rulebookOf(journal: Journal): Rulebook | undefined {
  if (hasResumed(journal)) return undefined;
  const rules = rulesOf(journal, [], undefined);
  const isSettled = rules.every(({ scope, status }) => scope === 'lasting' || status !== 'active');
  return isSettled ? { rules, known: [...journal.known] } : undefined;
}

function topicOf(text: string): Set<string> {
  return new Set([...wordsOf(text)].filter((word) => !FRAMING.has(word)));
}

/** Losing a rule is worse than keeping a dead one, so each test asks for most of the rule's own words. */
function overturns(said: Said, topic: Set<string>, rule: Rule, ruleTopic: Set<string>): boolean {
  const covered = overlap(ruleTopic, topic);
  if (covered === 0 && !LANGUAGE.test(rule.text)) return false;
  const onPoint = overlap(topic, ruleTopic);
  const flips = FORBIDS.test(said.text) !== FORBIDS.test(rule.text);
  if (said.forOneTask && rule.scope === 'lasting') return false;
  if (said.lifts) {
    const withdraws =
      /\b(?:forget|ignore|disregard|drop|lift|revoke|scratch|never ?mind|no longer|any ?more|my mind)\b/i;
    const frees = withdraws.test(said.text) ? said.force < 1 || flips : FORBIDS.test(rule.text) && flips;
    if (frees && (covered >= 0.6 || (onPoint >= 0.6 && covered >= 0.3))) return true;
  }
  if (said.force < 1) return rule.scope === 'task' && flips && covered >= 0.6 && !said.text.endsWith('?');
  if (LANGUAGE.test(said.text) && LANGUAGE.test(rule.text)) return true;
  const replaced = /(?:instead of|rather than|, not)\s(.+)/i.exec(said.text)?.[1];
  const wanted = topicOf(rule.text.replace(/(?:instead of|rather than|, not)\s.+/i, ''));
  if (replaced && !/^(?:do not|don['’]?t|never|avoid)/i.test(rule.text)) {
    const turnedDown = topicOf(replaced);
    if (overlap(turnedDown, wanted) === 1 && overlap(wanted, topic) >= 0.6) return true;
  }
  return flips && covered >= 0.8 && onPoint >= 0.8;
}

/** A task is over once it was answered and the human has asked for something that does not carry it on. */
function taskIsOver(line: number, requests: Asked[]): boolean {
  const at = requests.findLastIndex(({ turn }) => turn.line <= line);
  const task = requests[at];
  return !!task && task.status !== 'open' && isFollowedByOtherWork(task, requests.slice(at + 1));
}

export function isFollowedByOtherWork(task: { text: string }, later: { text: string }[]): boolean {
  const isOther = (it: { text: string }): boolean => it.text.length > 12 && overlap(wordsIn(it), wordsIn(task)) < 0.25;
  return later.length > LONGEST_TASK || later.some(isOther);
}
