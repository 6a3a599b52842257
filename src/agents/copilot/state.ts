import type { TodoStatus } from '../../ledger/events';
import type { ToolUse } from '../tool-use';
import type { Waiting } from '../waiting';

export interface State {
  /** A background shell or agent stays here after its call returns, under its handle. */
  waiting: Waiting<Call>;
  todos: TodoRow[];
  /** Older versions count tokens only at a compaction and at the end, so the figure between is estimated. */
  context: {
    used: number;
    /** The system prompt and the tools, which a compaction leaves. */
    fixed: number;
    window?: number;
    isCounted: boolean;
  };
}

export type Call =
  | ToolUse
  | { kind: 'question'; text: string }
  | { kind: 'plan'; text: string }
  /** A look at a background shell or agent, or its end. */
  | { kind: 'look'; handle: string; stops: boolean };

export interface TodoRow {
  id: string;
  text: string;
  status: TodoStatus;
}
