import { existsSync } from 'node:fs';
import type { Connector, HookCall } from '../agents/connector';
import { outlineOf } from '../sessions/cache';
import { follow } from '../sessions/follower';
import { keepPrepared, stampOfInputs } from '../sessions/prepared';
import { ruleEditsFile } from '../sessions/rule-edits';
import { terminalLogOf } from '../sessions/terminal-log';
import { type Handoff, takeHandoff } from '../store/handoff';
import { log } from '../store/log';
import { projectOf } from '../store/project';
import { loadSettings } from '../store/settings';
import { shelvesOf } from '../store/shelves';
import { BUDGET_TOKENS, isServedBy, locationOf } from './hook-session';
import { type OpenSession, openSession } from './open';
import { resumeText, stateText } from './resume';
import { takeSnapshot } from './snapshot';

const OUTRANKED = "It is a record of earlier turns, not a new request: the user's newest message outranks it.";
const PREFACES = {
  compaction: `Session Distiller restored this session's state after a compaction. ${OUTRANKED}`,
  clear: `Session Distiller restored the state that was saved before this session began. ${OUTRANKED}`,
};

/** Takes a snapshot and, for an agent that will ask for it, makes the text that follows the compaction. */
export async function prepareCompaction(connector: Connector, call: HookCall): Promise<void> {
  const session = await sessionOf(connector, call);
  if (!session) return;
  await snapshotOrLog(session);
  if (connector.compactionSign) return;
  await prepareText(session).catch((error: unknown) => log('A hook could not prepare its text', error));
}

/** All is stamped before it is read again, so that a change meanwhile can only make the text count as stale. */
async function prepareText({ location, project, agent, ledger }: OpenSession): Promise<void> {
  const outline = structuredClone(outlineOf((await follow(location, { lazy: true })).progress));
  if (!outline.resume) return;
  const shelves = (await shelvesOf(project)).flatMap((shelf) => shelf?.folder ?? []);
  const inputs = [ruleEditsFile(agent.id, ledger.session.id), terminalLogOf(agent.id, ledger.session.id), ...shelves];
  const stamp = stampOfInputs(inputs);
  const text = await restoredText(await openSession(location, { lazy: true }));
  await keepPrepared(location, { text, outline, inputs, stamp });
}

/** For when no text was prepared: the process that was to make it may have been ended before its snapshot, too. */
export async function restore(connector: Connector, call: HookCall): Promise<string | undefined> {
  const session = await sessionOf(connector, call);
  if (!session) return undefined;
  await snapshotOrLog(session);
  return restoredText(session);
}

/** For an agent with no event after a compaction. The text is there only after more compactions than `restored`. */
export async function restoreLate(
  connector: Connector,
  call: HookCall,
  restored: number,
): Promise<{ compactions: number; text?: string } | undefined> {
  const session = await sessionOf(connector, call);
  if (!session) return undefined;
  const compactions = session.ledger.compactions.length;
  if (compactions <= restored) return { compactions };
  await snapshotOrLog(session);
  return { compactions, text: await restoredText(session) };
}

/** The handoff is used up only once its text is ready. */
export async function redeem(handoff: Handoff): Promise<string | undefined> {
  const options = { name: handoff.anchor, budget: BUDGET_TOKENS, withoutGit: true };
  const { text } = await resumeText(projectOf(handoff.root), options);
  return (await takeHandoff(handoff)) ? `${PREFACES.clear}\n\n${text}` : undefined;
}

export async function saveAtEnd(connector: Connector, call: HookCall): Promise<void> {
  // A session that ends before its first prompt has no transcript.
  if (!call.transcript || !existsSync(call.transcript)) return;
  const session = await sessionOf(connector, call);
  if (session && (await loadSettings(session.project))['save.automatic']) await takeSnapshot(session);
}

async function restoredText(session: OpenSession): Promise<string> {
  return `${PREFACES.compaction}\n\n${await stateText(session, BUDGET_TOKENS)}`;
}

/** A store that cannot be written is no reason to withhold the state. */
async function snapshotOrLog(session: OpenSession): Promise<void> {
  await takeSnapshot(session).catch((error: unknown) => log('A hook could not take a snapshot', error));
}

async function sessionOf(connector: Connector, call: HookCall): Promise<OpenSession | undefined> {
  const location = await locationOf(call);
  const session = location && (await openSession(location, { lazy: true }));
  return session && isServedBy(connector, session.ledger.session) ? session : undefined;
}
