/**
 * What a reader reports, in file order. Text is raw and whole: the fold redacts and clips what it keeps.
 * `line` is the record's number in the transcript, from 1, and never falls. `time` is in epoch milliseconds.
 */
export type SessionEvent = Happening & { line: number; time?: number };

export type Happening =
  /** Any of the session's particulars, when first seen or changed. */
  | ({ kind: 'session' } & Particulars)
  /**
   * The human's own words, with all that the agent injected taken out. `about` is the question that an answer
   * replies to, or the call that was refused.
   */
  | { kind: 'human'; text: string; via: Via; about?: string }
  /**
   * A tool call that the human turned down. `call` is the command, or the tool and its file. Words that are surely the
   * human's make a `human` event instead: `words` are those that the transcript does not tell from the tool's own.
   */
  | { kind: 'refusal'; call: string; words?: string }
  /** What the agent said to the human: no thinking, no API errors, no subagent's words. */
  | { kind: 'reply'; text: string }
  /** The turn was broken off, so that its last reply is not the agent's answer. */
  | { kind: 'interruption' }
  | ({ kind: 'command'; by?: 'user' } & FinishedCommand)
  /** Only its commits, pull requests and changed files are kept. */
  | ({ kind: 'subagent-command' } & FinishedCommand)
  /**
   * A file tool that succeeded. `added` is the new text, of which the first few kilobytes are enough, and
   * `replaced` the text that stood in its place, where the two may share lines.
   */
  | { kind: 'file'; path: string; action: FileAction; added?: string; replaced?: string; by?: 'subagent' }
  /** What a read or a search showed that may name secrets. It is searched for them, and never kept. */
  | { kind: 'shown'; output: string }
  /** A call of any tool that has no event of its own. */
  | { kind: 'tool'; name: string }
  | { kind: 'skill'; name: string }
  /** Only where the agent records commits itself: the fold finds those in a command's output. */
  | { kind: 'commit'; hash: string; subject?: string; branch?: string }
  /** Likewise for a pull request. One that is not `opened` here is only linked to the session. */
  | { kind: 'pull-request'; url: string; title?: string; opened: boolean }
  /** The whole todo list as it now stands. */
  | { kind: 'todos'; items: { text: string; status: TodoStatus }[] }
  /** A plan that the agent wrote, also when it is pasted in as "implement the following plan". */
  | { kind: 'plan'; text: string; approved: boolean }
  /** A question put through a tool. The next `human` event answers it. */
  | { kind: 'question'; text: string; options: string[] }
  | { kind: 'process-started'; id: string; command: string; cwd?: string; pid?: number; outputFile?: string }
  /**
   * The id may be a subagent's, since one tool can stop both. `output` is set where no `command` event gives the
   * result, and is empty if the transcript does not hold it.
   */
  | { kind: 'process-ended'; id: string; exitCode: number | null; output?: string }
  | { kind: 'subagent-started'; id: string; task: string }
  /** One that had ended was given more work. `id` may be the last part of its path. */
  | { kind: 'subagent-resumed'; id: string }
  | { kind: 'subagent-ended'; id: string; findings: string }
  | { kind: 'scheduler-started'; id: string; prompt: string; timing: string }
  | { kind: 'scheduler-ended'; id: string }
  /** Tokens in the context now. `estimated` is set when this is not the agent's own figure. */
  | { kind: 'usage'; used: number; window?: number; promptLimit?: number; estimated?: boolean }
  /** `summary` is absent where the agent's summary cannot be read. */
  | { kind: 'compaction'; trigger: Trigger; before?: number; after?: number; summary?: string }
  /** The summary of the last compaction, where it comes in a later record. */
  | { kind: 'summary'; text: string }
  /** Text that a hook added to the conversation. */
  | { kind: 'injected'; text: string }
  | { kind: 'activity'; state: Activity }
  /** A rewind: every event from line `from` on is withdrawn. */
  | { kind: 'retraction'; from: number };

/**
 * A finished shell command. The end of `output` is enough. `exitCode` is null where the transcript has none, and
 * `failed` then says that the agent marked it as an error, or that a check printed a failure before its end.
 */
export interface FinishedCommand {
  command: string;
  exitCode: number | null;
  failed?: boolean;
  output: string;
  cwd?: string;
}

export interface Particulars {
  id?: string;
  cwd?: string;
  branch?: string;
  title?: string;
  model?: string;
  version?: string;
  /** Set in a subagent's own transcript, whose prompts come from another agent and are never rules. */
  parent?: string;
}

export type Via = 'prompt' | 'queued' | 'refusal' | 'answer';
export type FileAction = 'read' | 'created' | 'edited' | 'deleted';
export type TodoStatus = 'pending' | 'in-progress' | 'done';
export type Trigger = 'manual' | 'auto' | 'unknown';
export type Activity = 'busy' | 'idle' | 'waiting';

export type HappeningOf<Kind> = Extract<Happening, { kind: Kind }>;
