import { existsSync } from 'node:fs';
import type { Agent, Found, Scope } from '../../agents/agent';
import { connectorById } from '../../agents/connectors';
import { agents } from '../../agents/list';
import { programOf } from '../../agents/program';
import { connectionOf } from '../../connection/status';
import { messageOf } from '../../errors';
import { plural } from '../../ledger/text';
import { widenScope } from '../../sessions/find';
import type { Settings } from '../../store/settings';
import { glanceAtSession } from '../glance';
import type { Check } from './check';

const SESSIONS_READ = 3;
const TYPES_LISTED = 10;
const REPORT_IT = 'Update Session Distiller. If that does not help, report it with this output.';

export async function checkAgents(scope: Scope, settings: Settings): Promise<Check[]> {
  const wide = await widenScope(scope);
  const checks = await Promise.all(agents.map((agent) => checkAgent(agent, wide, settings)));
  const found = checks.filter((check) => check !== undefined);
  const absent = agents.filter((_, at) => !checks[at]).map(({ name }) => name);
  const none = {
    severity: 'advice' as const,
    what: 'No agent was found.',
    fix: `${hasFolder(scope) ? 'Start one in this folder' : 'Open a folder and start one in it'}. If it keeps its files in an unusual place, set its home variable here too.`,
  };
  const rest = { subject: 'Agents not found', facts: [absent.join(', ')], problems: found.length > 0 ? [] : [none] };
  return absent.length > 0 ? [...found, rest] : found;
}

/** Undefined where there is no sign of the agent. */
async function checkAgent(agent: Agent, scope: Scope, settings: Settings): Promise<Check | undefined> {
  const check: Check = { subject: agent.name, facts: [], problems: [] };
  const program = programOf(agent, settings);
  if (program && !existsSync(program)) {
    const what = 'The program that distill.agents.paths names does not exist.';
    check.problems.push({ severity: 'error', what, fix: 'Correct or remove that setting.' });
  } else if (agent.terminal) check.facts.push(`Program: ${program ? 'found' : 'not on the PATH'}.`);
  const sessions = await agent.find(scope).catch((error: unknown) => {
    const what = `Its sessions cannot be listed: ${messageOf(error)}`;
    check.problems.push({ severity: 'error', what, fix: 'Make its folder readable.' });
    return [];
  });
  check.facts.push(
    hasFolder(scope)
      ? `${plural(sessions.length, 'session')} in this project.`
      : 'Open a folder to have its sessions checked.',
  );
  await readNewest(sessions, check);
  const hasHooks = await checkHooks(agent, sessions.length > 0, check).catch((error: unknown) => {
    check.facts.push(`Hooks: cannot be checked (${messageOf(error)}).`);
    return false;
  });
  const limit = agent.limitation?.();
  if (limit && !hasHooks) check.problems.push({ severity: 'advice', ...limit });
  const isPresent = program || sessions.length > 0 || hasHooks || agent.roots(scope).some((root) => existsSync(root));
  return isPresent || check.problems.length > 0 ? check : undefined;
}

function hasFolder({ folders }: Scope): boolean {
  return folders?.length !== 0;
}

async function readNewest(sessions: Found[], { facts, problems }: Check): Promise<void> {
  const unknown = new Map<string, number>();
  const versions = new Set<string>();
  let damaged = 0;
  for (const found of sessions.toSorted((a, b) => b.modifiedAt - a.modifiedAt).slice(0, SESSIONS_READ)) {
    try {
      const { skipped, ledger } = await glanceAtSession(found);
      damaged += skipped.damaged;
      if (ledger.session.version) versions.add(nameOrMark(ledger.session.version));
      for (const [type, count] of Object.entries(skipped.unknown)) {
        unknown.set(nameOrMark(type), (unknown.get(nameOrMark(type)) ?? 0) + count);
      }
    } catch (error) {
      const what = messageOf(error).replaceAll(found.path, 'A transcript').replaceAll(found.id, 'SESSION');
      problems.push({ severity: 'advice', what, fix: `If the agent can still open that session: ${REPORT_IT}` });
    }
  }
  if (versions.size > 0) facts.push(`Written by version ${[...versions].join(', ')}.`);
  if (unknown.size > 0) {
    const types = [...unknown].slice(0, TYPES_LISTED).map(([type, count]) => `${type} (${count})`);
    problems.push({
      severity: 'advice',
      what: `Unknown record types were skipped: ${types.join(', ')}.`,
      fix: REPORT_IT,
    });
  }
  if (damaged > 0) {
    const fix = 'None is needed if the agent crashed or was killed: the other lines are read.';
    problems.push({ severity: 'advice', what: `The newest sessions have ${plural(damaged, 'damaged line')}.`, fix });
  }
}

/** These come from a transcript, so only what looks like a name is shown. */
function nameOrMark(text: string): string {
  return /^(?:[\w$./-]{1,60}|kind \d+)$/.test(text) ? text : '(not a name)';
}

/** Returns whether our hooks are installed. */
async function checkHooks(agent: Agent, isInUse: boolean, { facts, problems }: Check): Promise<boolean> {
  const connector = connectorById(agent.id);
  if (!connector) return false;
  const { installed, trusted, lastRanAt, problem, file } = await connectionOf(connector);
  const lastRun = lastRanAt ? `last ran ${new Date(lastRanAt).toISOString().slice(0, 16)}Z` : 'never ran';
  facts.push(
    installed ? `Hooks: installed in ${file}, ${trusted ? '' : 'not '}trusted, ${lastRun}.` : 'Hooks: not installed.',
  );
  if (problem) problems.push({ severity: 'error', ...problem });
  else if (!installed && isInUse) {
    const what = 'Its state does not come back by itself after a compaction.';
    problems.push({ severity: 'advice', what, fix: `Run \`distill connect ${agent.id}\`.` });
  } else if (installed && !lastRanAt) {
    problems.push({
      severity: 'advice',
      what: 'No hook has run yet.',
      fix: 'Restart the agent, and send it a prompt.',
    });
  }
  return installed;
}
