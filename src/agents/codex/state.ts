import type { FileEvent } from '../patch';
import type { End } from '../subagent-file';
import type { Waiting } from '../waiting';

export interface State {
  /** The rollout's own header was read. A fork copies its parent's header after it. */
  hasHeader: boolean;
  /** Messages, commands and edits come as `item_completed` records, and their other copies are passed over. */
  hasItems: boolean;
  /** The oldest versions do not record the start and end of a turn. */
  marksTurns: boolean;
  /** Records below this ordinal are the parent's, copied into a subagent's rollout. */
  firstOwnOrdinal: number;
  /** The human has spoken in this turn, so that another message was typed while the agent worked. */
  prompted: boolean;
  /** The lines at which the newest turns began, for a rollback. */
  turnLines: number[];
  thread?: string;
  model?: string;
  /** This rollout's folder, how many subagents lie between it and the session, and what is known of its own. */
  subagents?: {
    folder: string;
    generation: number;
    threads: { name: string; id: string }[];
    ends: End<{ state: State; lines: number }>[];
  };
  /** A shell stays here after its call returns, for as long as its process runs. */
  waiting: Waiting<Call>;
}

export type Call =
  | Shell
  | { kind: 'patch'; files: FileEvent[] }
  /** A look at a running process. */
  | { kind: 'poll'; process: string }
  /** JavaScript in code mode, with the commands and looks found in its source, and its words before an exit code. */
  | { kind: 'script'; steps: Step[]; codeLabel?: string }
  | { kind: 'questions'; questions: { id: string; text: string }[] }
  | { kind: 'spawn'; task: string }
  | { kind: 'resume'; agent: string }
  | { kind: 'agents'; closes?: string };

export type Step = Shell | Extract<Call, { kind: 'poll' }>;

export interface Shell {
  kind: 'shell';
  command: string;
  cwd?: string;
  /** Set once the command has outlived its call, with the end of what it has printed. */
  running?: { process: string; output: string; hasFailed?: boolean };
}
