import type { Agent, Location, Skipped } from '../agents/agent';
import { DistillError } from '../errors';
import { ledgerOf, type Additions, type Journal } from '../ledger';
import { hasResumed } from '../ledger/journal';
import type { Ledger } from '../ledger/ledger';
import { itemId, oneLine } from '../ledger/text';
import { redact, redactKnownIn } from '../secrets/redact';
import { follow, type FollowOptions } from '../sessions/follower';
import { changeRuleEdits, ruleEditsOf } from '../sessions/rule-edits';
import { terminalEventsOf } from '../sessions/terminal-log';
import { handEditsFor, inheritanceFor } from '../store/inheritance';
import { log } from '../store/log';
import { projectOf, type Project } from '../store/project';

export { chooseSession } from '../sessions/choose';
export { findSessions, widenScope } from '../sessions/find';

const RULE_LENGTH = 2000;

export interface OpenSession {
  agent: Agent;
  location: Location;
  ledger: Ledger;
  project: Project;
  skipped: Skipped;
  /** Fingerprints of the session's secrets, for redacting text that comes from elsewhere, such as a note. */
  known?: readonly string[];
}

export interface OpenOptions extends FollowOptions {
  /** Gives the ledger as it stood before this line. */
  before?: number;
  /** Stands in for the session's folder where the transcript names none. */
  cwd?: string;
}

/** All that is known of a session: its transcript, its terminal commands, the user's edits and what it inherited. */
export async function openSession(location: Location, options: OpenOptions = {}): Promise<OpenSession> {
  const { agent, journal, skipped } = await follow(location, options);
  const { id, cwd } = journal.session;
  const project = projectOf(cwd ?? options.cwd ?? process.cwd());
  const [terminal, ruleEdits] = await Promise.all([terminalEventsOf(agent.id, id), ruleEditsOf(agent.id, id)]);
  const stored = await storedFor(journal, project, options.before);
  // These were written down before the session may have named a secret in them.
  if (stored.inherited) redactKnownIn(stored.inherited, journal.known);
  const ledger = ledgerOf(journal, { terminal, ruleEdits, ...stored }, options.before);
  redactKnownIn(ledger.rules, journal.known);
  return { agent, location, ledger, project, skipped: structuredClone(skipped), known: [...journal.known] };
}

async function storedFor({ session, seeds: all }: Journal, project: Project, before = Infinity): Promise<Additions> {
  const seeds = all.filter(({ line }) => line < before);
  try {
    const inherited = await inheritanceFor({ session, seeds }, project);
    const handEdits = await handEditsFor({ session, seeds }, project);
    return { inherited, handEdits: handEdits && handEdits.after < before ? handEdits : undefined };
  } catch (error) {
    // A session that resumed nothing stands on its own transcript, so a damaged store must not hold that back.
    if (!(error instanceof DistillError) || hasResumed({ seeds })) throw error;
    await log("A session's saved block could not be read", error);
    return {};
  }
}

/** Adds a rule, drops one by its id, or with both rewords one. Returns the session as it then stands. */
export async function editRules(
  session: OpenSession,
  { add, drop }: { add?: string; drop?: string },
): Promise<OpenSession> {
  const text = add === undefined ? undefined : oneLine(redact(add, session.known));
  if (text === '') throw new DistillError('usage', 'A rule needs some words.');
  if (text && text.length > RULE_LENGTH)
    throw new DistillError('too-large', `A rule can have at most ${RULE_LENGTH} characters.`);
  if (drop !== undefined && !session.ledger.rules.some(({ id }) => id === drop)) {
    throw new DistillError('not-found', `This session has no rule "${drop}"; \`distill rules\` lists their ids.`);
  }
  const newId = text && itemId('rule', text);
  await changeRuleEdits(session.agent.id, session.ledger.session.id, ({ added, dropped }) => ({
    added: [
      ...added.filter((rule) => ![drop, newId].includes(itemId('rule', rule.text))),
      ...(text ? [{ text, time: Date.now() }] : []),
    ],
    dropped: [...new Set(drop ? [...dropped, drop] : dropped)].filter((id) => id !== newId),
  }));
  return openSession(session.location, { evenIfDeleted: true, cwd: session.project.root });
}
