// A save leaves a handoff, and the first hook that it is meant for takes it:
//   left by a save, bound to the session's process where that is known
//   -> bound again as that session is cleared, when the process is certain
//   -> taken by that process's next session, or by any prompt that quotes its token
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent } from '../agents/agent';
import { parseObject } from '../agents/json';
import { hasCode } from '../errors';
import type { Ledger } from '../ledger/ledger';
import { namesIn, readText, writePrivate } from './files';
import { distillHome } from './home';
import { mainTreeOf, type Project } from './project';

const HOUR_MS = 3600 * 1000;
/** A clear long after a save no longer follows from it, whereas a pasted token says what it wants. */
const LIFETIME_MS = { process: HOUR_MS, token: 72 * HOUR_MS };

export interface Handoff {
  token: string;
  agent: string;
  session: string;
  root: string;
  /** Stands in for `root` once that is gone: a worktree is often removed once its work is wrapped up. */
  mainTree?: string;
  anchor: string;
  leftAt: number;
  pid?: number;
  /** The session that followed the clear, where the text has to wait for its first prompt. */
  heir?: string;
}

/** A session as a hook sees it. */
export interface Holder {
  agent: string;
  session: string;
  pid?: number;
}

/** Replaces the session's handoff. Returns `distill-resume:<token>`, for the resume sentence. */
export async function leaveHandoff(
  { agent, ledger, project }: { agent: Agent; ledger: Ledger; project: Project },
  anchor: string,
): Promise<string> {
  const session = ledger.session.id;
  for (const old of await handoffs()) {
    const isReplaced = old.agent === agent.id && old.session === session;
    if (isReplaced || !isFresh(old, 'token')) await rm(pathOf(old.token), { force: true });
  }
  const holders = ((await agent.running?.()) ?? []).filter(({ id }) => id === session);
  const pid = holders.length === 1 ? holders[0]?.pid : undefined;
  const token = randomBytes(6).toString('hex');
  const { root } = project;
  const mainTree = existsSync(join(root, '.git')) ? mainTreeOf(root) : undefined;
  await write({ token, agent: agent.id, session, root, mainTree, anchor, leftAt: Date.now(), pid });
  return `distill-resume:${token}`;
}

/** The process is clearing this session, so it gets this session's handoff and no longer any other's. */
export async function bindHandoff({ agent, session, pid }: Holder): Promise<void> {
  if (pid === undefined) return;
  for (const handoff of await handoffs()) {
    if (handoff.agent !== agent) continue;
    if (handoff.session === session) await write({ ...handoff, pid });
    else if (handoff.pid === pid) await write({ ...handoff, pid: undefined });
  }
}

/** The handoff of the session that this process has just cleared. */
export async function handoffAfterClear({ agent, session, pid }: Holder): Promise<Handoff | undefined> {
  if (pid === undefined) return undefined;
  return (await handoffs())
    .filter((handoff) => handoff.agent === agent && handoff.pid === pid && handoff.session !== session)
    .sort((one, other) => other.leftAt - one.leftAt)
    .find((handoff) => isFresh(handoff, 'process'));
}

export function keepForPrompt(handoff: Handoff, heir: string): Promise<void> {
  return write({ ...handoff, pid: undefined, heir });
}

/** The handoff whose token the prompt quotes, or that was kept for this session's first prompt. */
export async function handoffForPrompt({ session }: Holder, prompt: string): Promise<Handoff | undefined> {
  // The session that left a handoff sees its token in the save's own report.
  const open = (await handoffs()).filter((handoff) => handoff.session !== session && isFresh(handoff, 'token'));
  const found =
    open.find(({ token }) => prompt.includes(`distill-resume:${token}`)) ?? open.find(({ heir }) => heir === session);
  return found?.mainTree && !existsSync(found.root) ? { ...found, root: found.mainTree } : found;
}

/** True for one caller only. */
export async function takeHandoff({ token }: Handoff): Promise<boolean> {
  try {
    await unlink(pathOf(token));
    return true;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return false;
    throw error;
  }
}

async function handoffs(): Promise<Handoff[]> {
  const tokens = (await namesIn(folder())).flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
  // A damaged file has no time, so it counts as expired.
  return Promise.all(
    tokens.map(async (token) => ({ ...parseObject((await readText(pathOf(token))) ?? ''), token }) as Handoff),
  );
}

function isFresh({ leftAt }: Handoff, use: keyof typeof LIFETIME_MS): boolean {
  return Date.now() - leftAt < LIFETIME_MS[use];
}

function write(handoff: Handoff): Promise<void> {
  return writePrivate(pathOf(handoff.token), JSON.stringify(handoff));
}

function pathOf(token: string): string {
  return join(folder(), `${token}.json`);
}

function folder(): string {
  return join(distillHome(), 'handoffs');
}
