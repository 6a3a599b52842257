import type { JsonObject } from './agent';
import { stringOf } from './json';

/** All that is particular to one agent's hooks. Every hook call loads this, so it imports nothing heavy. */
export interface Connector {
  id: string;
  name: string;
  /** The user-level file that holds our hooks. */
  file(): string;
  installation: Installation;
  /** A user-level folder from which the agent loads skills. */
  skillFolder(): string;
  /** A folder that only our hooks write to, and that goes with them. */
  leavings?(): string;
  /** What the user has to do before the hooks run. */
  afterwards?: string;
  /** Why the agent does not run the hooks that `settings` holds. */
  obstacle?(settings: JsonObject, isOurs: (hook: JsonObject) => boolean): Promise<Obstacle | undefined>;
  /** For an agent whose payload holds its session: stores that, and gives the payload with the file's path. */
  prepare?(payload: JsonObject): Promise<JsonObject>;
  /** Undefined for an event that we do not act on, and for a payload of another agent's. */
  read(payload: JsonObject, env: NodeJS.ProcessEnv): HookCall | undefined;
  /** What to print so that the agent takes the text. */
  answer(call: HookCall, text: string): string;
  /** For an agent with no event after a compaction: text that each compaction leaves in the transcript. */
  compactionSign?: string;
}

export type Installation =
  /** Entries by event, under `hooks` in a JSON file. `ownFile` is what a file of ours alone holds besides them. */
  | { kind: 'settings'; entries(command: string): Record<string, JsonObject>; ownFile?: JsonObject }
  | { kind: 'plugin'; source(launcher: string): string };

export interface Obstacle {
  kind: 'untrusted' | 'switched-off';
  what: string;
  fix: string;
}

export interface HookCall {
  moment: Moment;
  /** The agent's own name for the event. */
  event: string;
  session: string;
  transcript?: string;
  /** Where the payload gives no path, the session is looked up by its id from this folder. */
  lookUpFrom?: string;
  /** The agent's process, where one process holds one session. */
  pid?: number;
  prompt?: string;
}

export type Moment =
  | 'before-compaction'
  | 'after-compaction'
  | 'before-clear'
  | 'after-clear'
  /** A clear after which the agent drops a hook's text, so that it has to wait for the first prompt. */
  | 'after-mute-clear'
  | 'prompt'
  | 'after-tool'
  | 'subagent'
  | 'end';

/** How long the agent is told to wait for a hook. */
export const HOOK_TIMEOUT_SECONDS = 30;

/**
 * Reads the payload that most agents share. `moments` is keyed by the event's name, or by that and the payload's
 * source or reason, as in `SessionStart:clear`.
 */
export function readCommonPayload(payload: JsonObject, moments: Record<string, Moment>): HookCall | undefined {
  const event = stringOf(payload.hook_event_name);
  const session = stringOf(payload.session_id);
  if (!event || !session) return undefined;
  const known = new Map(Object.entries(moments));
  const moment = known.get(`${event}:${stringOf(payload.source ?? payload.reason)}`) ?? known.get(event);
  // What happens inside a subagent is not the session's.
  if (!moment || (payload.agent_id && moment !== 'subagent')) return undefined;
  return { moment, event, session, transcript: stringOf(payload.transcript_path), prompt: stringOf(payload.prompt) };
}

export function commonAnswer(call: HookCall, text: string): string {
  return JSON.stringify({ hookSpecificOutput: { hookEventName: call.event, additionalContext: text } });
}
