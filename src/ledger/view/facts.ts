import type { Journal } from '../journal';
import { announcesAbroad } from '../language/claims';
import type { Fact } from '../ledger';
import { distinct, itemOf } from './item';
import { withdrawnAmong } from './withdrawn';

const REPORT_LENGTH = 700;
/** A longer message brings a matter of its own, such as a review's comment. */
const LONGEST_OBJECTION = 300;
const DOUBTS =
  /^(?:hm+,? )?but\b(?! (?:first|before|also|now)\b)|^.{0,40}\b(?:are (?:you|we) (?:sure|certain|confident)|that['’]?s (?:not (?:right|true|correct)|wrong))\b/i;
const UNDOES = /\b(?:und(?:o|id)|revert(?:ed)?|roll(?:ed)? back) (?:it|that|this|your|those)\b|\bput it back\b/i;
const ADDS = /^[^.,]{0,30}\balso\b/i;

export function factsOf(journal: Journal): Fact[] {
  const answers = new Set(journal.turns.map(({ answer }) => answer?.line));
  // In a turn that goes on by itself, the agent's reports come before its last message.
  const lengths = new Map<number, number>();
  for (const { line, text, announces } of journal.claims) {
    lengths.set(line, (lengths.get(line) ?? 0) + (announces ? -REPORT_LENGTH : text.length));
  }
  for (const [line, length] of lengths) if (length >= REPORT_LENGTH) answers.add(line);
  const objected = disputedTurns(journal);
  const obstacles = afterFailures(journal);
  const claims = journal.claims.map((claim): Fact => {
    const text = claim.lead ? `${claim.lead}: ${claim.text}` : claim.text;
    const setting = claim.planned ? 'plan' : answers.has(claim.line) ? 'answer' : 'aside';
    const { lead, leans } = claim;
    const announces = claim.announces ?? ((setting === 'aside' && announcesAbroad(claim.text)) || undefined);
    const isObstacle = setting === 'aside' && claim.kind === 'result' && !announces && obstacles.has(claim);
    const [kind, worth] = isObstacle ? (['gotcha', claim.worth * 1.3] as const) : [claim.kind, claim.worth];
    const { id, source } = itemOf(journal, 'fact', text, claim);
    const disputed = (setting === 'answer' && objected.has(claim.turn)) || undefined;
    return { id, text, source, kind, by: 'agent', worth, lead, setting, leans, announces, disputed };
  });
  for (const fact of withdrawnAmong(claims)) fact.withdrawn = true;
  const byTool = journal.turns.filter(({ via }) => via === 'answer');
  const toolLines = new Set(byTool.map(({ line }) => line));
  const inPrompts = journal.statements.filter(({ about, force, line }) => about && force < 1 && !toolLines.has(line));
  const answered = [...byTool, ...inPrompts].map((answer): Fact => {
    const text = answer.about ? `${answer.about} → ${answer.text}` : answer.text;
    return { ...itemOf(journal, 'fact', text, answer), kind: 'decision', by: 'user', worth: 4 };
  });
  const remarks = journal.statements
    .filter(({ force, about, text }) => force < 1 && !about && text.length > 5 && !text.endsWith(':'))
    .map((it): Fact => ({
      ...itemOf(journal, 'fact', it.text, it),
      kind: 'remark',
      by: 'user',
      worth: 1 + 4 * it.force,
    }));
  return distinct([...claims, ...answered, ...remarks].sort((a, b) => a.source.line - b.source.line));
}

/** The agent's first words after a one-off command failed, which in any language tend to say what stood in the way. */
function afterFailures({ runs, claims }: Journal): Set<object | undefined> {
  return new Set(
    runs.map(({ error, purpose, line, turn, by }, index) => {
      const next = error !== undefined && purpose !== 'check' && !by ? claims.find((it) => it.line > line) : undefined;
      return next?.turn === turn && next.line <= (runs[index + 1]?.line ?? Infinity) ? next : undefined;
    }),
  );
}

/** The turns in which the agent accepted a correction. */
export function conceded({ claims }: Journal): Set<number> {
  return new Set(claims.filter(({ concedes }) => concedes).map(({ turn }) => turn));
}

/** The turns whose next message doubted the agent, or corrected it. */
function disputedTurns(journal: Journal): Set<number> {
  const corrections = conceded(journal);
  const objections = journal.turns.filter(({ number, text, about }) => {
    // An answer to the agent's closing question, or an addition, is no objection to the rest.
    const corrects = (corrections.has(number) || /^no,/i.test(text)) && !about && !ADDS.test(text);
    return text.length <= LONGEST_OBJECTION && (corrects || DOUBTS.test(text) || UNDOES.test(text));
  });
  return new Set(objections.map(({ number }) => number - 1));
}
