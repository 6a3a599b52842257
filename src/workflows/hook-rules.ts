import { existsSync } from 'node:fs';
import type { Location } from '../agents/agent';
import type { Connector, HookCall } from '../agents/connector';
import { inline } from '../checkpoint/markdown';
import type { Journal } from '../ledger/journal';
import type { Rule } from '../ledger/ledger';
import { rulesOf } from '../ledger/view/rules';
import { follow } from '../sessions/follower';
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
  const { journal } = await follow(location, { lazy: true });
  if (!isServedBy(connector, journal.session)) return undefined;
  const project = projectOf(journal.session.cwd ?? process.cwd());
  if (reader === 'subagent' && !(await loadSettings(project))['hooks.subagentRules']) return undefined;
  return rulesText(PREFACES[reader], await rulesIn(location, journal, project));
}

async function rulesIn(location: Location, journal: Journal, project: Project): Promise<Rule[]> {
  const hasBlock =
    journal.seeds.some(({ marks }) => marks.length > 0) || existsSync(lastSaveFile(project, journal.session));
  if (hasBlock) return (await (await import('./open')).openSession(location, { lazy: true })).ledger.rules;
  const edits = await ruleEditsOf(journal.session.agent, journal.session.id);
  return rulesOf(journal, [], edits);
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
