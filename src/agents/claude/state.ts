import { join } from 'node:path';
import type { Activity, Particulars, TodoStatus } from '../../ledger/events';
import type { Emit } from '../agent';
import type { End } from '../subagent-file';

/** What the reader remembers between rows. Every list in it is bounded. */
export interface State {
  particulars: Particulars;
  /** Set by the first row of the conversation: a subagent's own file holds only sidechain rows. */
  thread?: 'main' | 'subagent';
  activity: Activity;
  /** Tool calls that have no result yet. */
  calls: Call[];
  /** The same for subagents whose rows older versions put among the session's own. */
  sidechainCalls: Call[];
  tasks: Task[];
  /** `digest` is of the prompt. */
  schedules: { id: string; once: boolean; digest: string }[];
  /** Messages typed during a turn and not yet delivered. An empty text stands for one that is not the human's. */
  queue: string[];
  /** Digests of queued messages already reported, since some versions record a delivery twice. */
  delivered: string[];
  /** Marks of the subagents' reports that have been seen once. */
  reports: string[];
  forks: Fork[];
  /** The folder of the subagents' own transcripts, and how far each has been read. */
  subagents?: { folder: string; ends: End[] };
  lastReply?: string;
  /** Whether the agent's last step was a message, after which its turn may be over. */
  hasJustReplied?: boolean;
  /** A session with a Stop hook marks the end of every turn. */
  hasStopHook?: boolean;
  /** Whether any reply has named its parent. */
  isLinked?: boolean;
  /** The shell command that the human typed after `!`, whose output is in the next row. */
  typedCommand?: string;
  used?: number;
  window?: number;
  /** The size of the first request, which is mostly the system prompt and the tools. */
  overhead?: number;
  /** Set from a compaction to its summary: true when the compaction did not say how much it left. */
  awaitsSummarySize?: boolean;
  hasCustomTitle?: boolean;
  /** Whether a prompt has come from the editor's panel. */
  isInPanel?: boolean;
  /** Whether the last reply was recorded without the reason why it stopped. */
  mayBeCut?: boolean;
}

export type Call = { id: string; name: string; time?: number; showsSecrets?: true } & Intent;

/** What is kept of a call's input until its result says whether it worked. */
export type Intent =
  | { kind: 'shell'; command: string; cwd?: string }
  | { kind: 'file'; path: string; action: 'read' | 'edited' | 'written'; added?: string; replaced?: string }
  | { kind: 'question'; questions: Asked[] }
  | { kind: 'plan'; text: string }
  | { kind: 'subagent'; task: string }
  | { kind: 'task-create'; text: string }
  | { kind: 'task-update'; task: string; text?: string; status?: string }
  | { kind: 'poll' | 'stop' | 'unschedule'; target: string }
  | { kind: 'schedule'; prompt: string; timing: string; once: boolean }
  | { kind: 'other' };

/** `meanings` are what the agent said of its options. */
export interface Asked {
  question: string;
  meanings: { label?: string; description?: string }[];
}

export interface Task {
  id: string;
  text: string;
  status: TodoStatus;
  line: number;
}

/** A prompt, with the rows that another prompt would name as its parent to take this one's place. */
export interface Fork {
  uuid?: string;
  parents: (string | null)[];
  line: number;
  used?: number;
}

export function startState(path?: string): State {
  return {
    subagents: path?.endsWith('.jsonl')
      ? { folder: join(path.slice(0, -'.jsonl'.length), 'subagents'), ends: [] }
      : undefined,
    particulars: {},
    activity: 'idle',
    calls: [],
    sidechainCalls: [],
    tasks: [],
    schedules: [],
    queue: [],
    delivered: [],
    reports: [],
    forks: [],
  };
}

export function remember<T>(list: T[], item: T, limit: number): void {
  if (list.push(item) > limit) list.shift();
}

export function setActivity(state: State, activity: Activity, emit: Emit): void {
  if (state.activity === activity) return;
  state.activity = activity;
  emit({ kind: 'activity', state: activity });
}

export function setParticulars(state: State, seen: Particulars, emit: Emit): void {
  let changed: Particulars | undefined;
  for (const key of Object.keys(seen) as (keyof Particulars)[]) {
    const value = seen[key];
    if (value && value !== state.particulars[key]) (changed ??= {})[key] = state.particulars[key] = value;
  }
  if (changed) emit({ kind: 'session', ...changed });
}

/** Rows of one message repeat its usage, so a figure is reported only when it changes. */
export function setUsage(state: State, used: number, emit: Emit): void {
  if (used <= 0 || used === state.used) return;
  state.used = used;
  state.overhead ??= used;
  emit({ kind: 'usage', used, window: state.window });
}
