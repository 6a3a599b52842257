// Most hook calls have nothing to do, so whatever reads a session is loaded only once it is needed.
import { existsSync, statSync } from 'node:fs';
import type { JsonObject } from '../agents/agent';
import type { Connector, HookCall } from '../agents/connector';
import { noteRun, readWatch, searchOn, writeWatch } from '../connection/hook-state';
import { bindHandoff, type Handoff, handoffAfterClear, handoffForPrompt, keepForPrompt } from '../store/handoff';

/** The snapshot of a smaller transcript takes under a second, and is worth having on disk before the agent goes on. */
const WORTH_A_PROCESS_BYTES = 8 * 1024 * 1024;

/** Starts a process that outlives this one and runs `keepSession` for the call. False when none could start. */
export type Detach = (call: HookCall) => Promise<boolean>;

const rules = (): Promise<typeof import('./hook-rules')> => import('./hook-rules');
const work = (): Promise<typeof import('./hook-work')> => import('./hook-work');

/** What to print in answer to an agent's hook, which is often nothing. */
export async function answerHook(connector: Connector, payload: JsonObject, detach?: Detach): Promise<string> {
  const call = connector.read((await connector.prepare?.(payload)) ?? payload, process.env);
  if (!call) return '';
  try {
    noteRun(connector.id);
  } catch (error) {
    await (await import('../store/log')).log('A hook could not note that it ran', error);
  }
  const text = await textFor(connector, call, detach);
  return text ? connector.answer(call, text) : '';
}

async function textFor(connector: Connector, call: HookCall, detach?: Detach): Promise<string | undefined> {
  const holder = { agent: connector.id, session: call.session, pid: call.pid };
  switch (call.moment) {
    case 'before-compaction':
      return beforeCompaction(connector, call, detach);
    case 'after-compaction':
      return (await preparedText(connector, call)) ?? (await work()).restore(connector, call);
    case 'before-clear':
      await bindHandoff(holder);
      return keepNowOrDetached(connector, call, detach);
    case 'after-clear':
      return redeem(await handoffAfterClear(holder));
    case 'after-mute-clear': {
      const handoff = await handoffAfterClear(holder);
      if (handoff) await keepForPrompt(handoff, call.session);
      return undefined;
    }
    case 'prompt':
      return (await redeem(await handoffForPrompt(holder, call.prompt ?? ''))) ?? restoreIfCompacted(connector, call);
    case 'after-tool':
      return restoreIfCompacted(connector, call);
    case 'subagent':
      return (await rules()).briefOf(connector, call, 'subagent');
    case 'end':
      return keepNowOrDetached(connector, call, detach);
  }
}

async function beforeCompaction(connector: Connector, call: HookCall, detach?: Detach): Promise<string | undefined> {
  const takesText = connector.answer(call, 'text') !== '';
  const text = takesText ? await (await rules()).briefOf(connector, call, 'summariser') : undefined;
  await keepNowOrDetached(connector, call, detach);
  return text;
}

/** The transcript stays on disk, so the agent need not wait while a large one is read. */
async function keepNowOrDetached(connector: Connector, call: HookCall, detach?: Detach): Promise<undefined> {
  const bytes = call.transcript ? statSync(call.transcript, { throwIfNoEntry: false })?.size : undefined;
  const isDetached = (bytes ?? 0) >= WORTH_A_PROCESS_BYTES && (await detach?.(call));
  if (!isDetached) await keepSession(connector, call);
}

/** The part of a hook's work that gives the agent no answer. */
export async function keepSession(connector: Connector, call: HookCall): Promise<void> {
  const { prepareCompaction, saveAtEnd } = await work();
  await (call.moment === 'before-compaction' ? prepareCompaction : saveAtEnd)(connector, call);
}

async function preparedText({ id }: Connector, { transcript }: HookCall): Promise<string | undefined> {
  if (!transcript) return undefined;
  try {
    return await (await import('../sessions/prepared')).takePrepared({ path: transcript }, id);
  } catch (error) {
    await (await import('../store/log')).log('A hook could not use its prepared text', error);
    return undefined;
  }
}

async function redeem(handoff: Handoff | undefined): Promise<string | undefined> {
  return handoff && (await work()).redeem(handoff);
}

/** The sign may also be a quotation, so it only decides whether the session is worth reading. */
async function restoreIfCompacted(connector: Connector, call: HookCall): Promise<string | undefined> {
  const { id, compactionSign } = connector;
  if (!compactionSign || !call.transcript || !existsSync(call.transcript)) return undefined;
  const { found, watch } = searchOn(call.transcript, readWatch(id, call.session), compactionSign);
  const late = found ? await (await work()).restoreLate(connector, call, watch.restored) : undefined;
  writeWatch(id, call.session, { ...watch, restored: late?.compactions ?? watch.restored });
  return late?.text;
}
