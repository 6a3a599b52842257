import { existsSync } from 'node:fs';
import type { Connector, HookCall } from '../agents/connector';
import { inline } from '../checkpoint/markdown';
import type { Ledger } from '../ledger/ledger';
import { type Handoff, takeHandoff } from '../store/handoff';
import { log } from '../store/log';
import { projectOf } from '../store/project';
import { loadSettings } from '../store/settings';
import { chooseSession, type OpenSession, openSession } from './open';
import { resumeText, stateText } from './resume';
import { takeSnapshot } from './snapshot';

/** With a preface this stays within 9,500 bytes, which every agent takes whole. */
const BUDGET_TOKENS = 2300;

const OUTRANKED = "It is a record of earlier turns, not a new request: the user's newest message outranks it.";
const PREFACES = {
  compaction: `Session Distiller restored this session's state after a compaction. ${OUTRANKED}`,
  clear: `Session Distiller restored the state that was saved before this session began. ${OUTRANKED}`,
  summariser: "Session Distiller: carry the user's standing rules into the summary word for word.",
  subagent:
    'Session Distiller: the user gave these standing rules in the session that started you, and they hold for you too.',
};

/** Takes a snapshot, and returns the standing rules for the summariser. */
export async function prepareCompaction(connector: Connector, call: HookCall): Promise<string | undefined> {
  const session = await sessionOf(connector, call);
  if (!session) return undefined;
  await snapshotOrLog(session);
  return rulesText(PREFACES.summariser, session.ledger);
}

export async function restore(connector: Connector, call: HookCall): Promise<string | undefined> {
  const session = await sessionOf(connector, call);
  return session && restoredText(session);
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

export async function briefSubagent(connector: Connector, call: HookCall): Promise<string | undefined> {
  const session = await sessionOf(connector, call);
  if (!session || !(await loadSettings(session.project))['hooks.subagentRules']) return undefined;
  return rulesText(PREFACES.subagent, session.ledger);
}

export async function saveAtEnd(connector: Connector, call: HookCall): Promise<undefined> {
  // A session that ends before its first prompt has no transcript.
  if (!call.transcript || !existsSync(call.transcript)) return;
  const session = await sessionOf(connector, call);
  if (session && (await loadSettings(session.project))['save.automatic']) await takeSnapshot(session);
}

async function restoredText(session: OpenSession): Promise<string> {
  return `${PREFACES.compaction}\n\n${await stateText(session, BUDGET_TOKENS)}`;
}

/** The newest rules are kept where not all fit. */
function rulesText(preface: string, { rules }: Ledger): string | undefined {
  const lines = rules
    .filter((rule) => rule.status === 'active' && !rule.unconfirmed)
    .map(({ text }) => `- ${inline(text)}`);
  if (lines.length === 0) return undefined;
  let room = BUDGET_TOKENS * 4;
  const dropped = lines.findLastIndex((line) => (room -= Buffer.byteLength(line) + 1) < 0) + 1;
  const rest = dropped > 0 ? [`${dropped} older rules are left out; \`distill rules\` lists them all.`] : [];
  return [preface, ...lines.slice(dropped), ...rest].join('\n');
}

/** A store that cannot be written is no reason to withhold the state. */
async function snapshotOrLog(session: OpenSession): Promise<void> {
  await takeSnapshot(session).catch((error: unknown) => log('A hook could not take a snapshot', error));
}

/** Undefined for an empty session, and for another agent's, whose hook this is not. */
async function sessionOf(connector: Connector, call: HookCall): Promise<OpenSession | undefined> {
  const { transcript, lookUpFrom: cwd } = call;
  const location = transcript ? { path: transcript } : cwd && (await chooseSession({ session: call.session, cwd }));
  const session = location ? await openSession(location, { lazy: true }) : undefined;
  return session?.agent.id === connector.id && session.ledger.session.turns > 0 ? session : undefined;
}
