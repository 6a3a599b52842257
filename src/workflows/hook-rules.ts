import { existsSync } from 'node:fs';
import type { Location } from '../agents/agent';
import type { Connector, HookCall } from '../agents/connector';
import { inline } from '../checkpoint/markdown';
import { hasResumed } from '../ledger/journal';
import type { Rule, SessionFacts } from '../ledger/ledger';
import { outlasts } from '../ledger/rulebook';
import { withEdits } from '../ledger/view/rule-edits';
import { redactKnown } from '../secrets/redact';
import { catchUpOutline, loadOutline } from '../sessions/outline';
import { ruleEditsOf } from '../sessions/rule-edits';
import { projectOf, type Project } from '../store/project';
import { lastSaveFile } from '../store/records';
import { loadSettings } from '../store/settings';
import { BUDGET_TOKENS, isServedBy, locationOf } from './hook-session';

const PREFACES = {
  summariser: "Session Distiller: carry the user's standing rules into the summary word for word.",
  subagent:
    'Session Distiller: the user gave these standing rules in the session that started you, and they hold for you too.',
};

/** The standing rules for a summariser or a subagent. The agent waits for them, so no more of the ledger is built. */
export async function briefOf(
  connector: Connector,
  call: HookCall,
  reader: keyof typeof PREFACES,
): Promise<string | undefined> {
  const location = await locationOf(call);
  if (!location) return undefined;
  const own = (await fromOutline(location)) ?? (await fromJournal(location));
  if (!isServedBy(connector, own.session)) return undefined;
  const project = projectOf(own.session.cwd ?? process.cwd());
  if (reader === 'subagent' && !(await loadSettings(project))['hooks.subagentRules']) return undefined;
  return rulesText(PREFACES[reader], await rulesIn(location, own, project));
}

/** What the transcript alone says. A session that resumed a block has no rules without that. */
interface OwnRules {
  session: SessionFacts;
  rules?: Rule[];
  known: string[];
}

async function fromOutline(location: Location): Promise<OwnRules | undefined> {
  const outline = loadOutline(location);
  const book = outline?.rulebook;
  const holds = book && (await catchUpOutline(location, outline, (event) => outlasts(book, event)));
  return holds ? { session: outline.gauge.session, ...book } : undefined;
}

async function fromJournal(location: Location): Promise<OwnRules> {
  const { journal } = await (await import('../sessions/follower')).follow(location, { lazy: true });
  const { rulesOf } = await import('../ledger/view/rules');
  return {
    session: journal.session,
    known: journal.known,
    rules: hasResumed(journal) ? undefined : rulesOf(journal, [], undefined),
  };
}

async function rulesIn(location: Location, { session, rules, known }: OwnRules, project: Project): Promise<Rule[]> {
  if (rules && !existsSync(lastSaveFile(project, session))) {
    const all = withEdits(rules, await ruleEditsOf(session.agent, session.id), { session });
    // A rule that was added by command may hold a secret that was named since.
    return all.map((rule) => ({ ...rule, text: redactKnown(rule.text, known) }));
  }
  return (await (await import('./open')).openSession(location, { lazy: true })).ledger.rules;
}

/** The newest rules are kept where not all fit. */
function rulesText(preface: string, rules: Rule[]): string | undefined {
  const lines = rules
    .filter((rule) => rule.status === 'active' && !rule.unconfirmed)
    .map(({ text }) => `- ${inline(text)}`);
  if (lines.length === 0) return undefined;
  let room = BUDGET_TOKENS * 4;
  const dropped = lines.findLastIndex((line) => (room -= Buffer.byteLength(line) + 1) < 0) + 1;
  const rest = dropped > 0 ? [`${dropped} older rules are left out; \`distill rules\` lists them all.`] : [];
  return [preface, ...lines.slice(dropped), ...rest].join('\n');
}
