import type { Activity, FileAction, Particulars, TodoStatus, Trigger, Via } from './events';

/** What is known of a session. All of it is plain data, redacted, and in the order in which it happened. */
export interface Ledger {
  session: SessionFacts;
  goal?: Item;
  requests: Request[];
  /** Every rule ever given: those in force have the status `active`. */
  rules: Rule[];
  todos: Todo[];
  plan?: Plan;
  /** The newest plan of the sessions that this one resumed. */
  earlierPlan?: Plan;
  /** The gist of the agent's last message. */
  lastSaid?: Item;
  facts: Fact[];
  files: FileChange[];
  /** The lines that the newest edit added, where they are known. */
  lastEdit?: Item;
  reads: Item[];
  commits: Commit[];
  /** Absent from older snapshots. */
  pullRequests?: PullRequest[];
  /** The folders that commands ran in. With `files`, they give the repositories touched. */
  folders: string[];
  tools: Use[];
  skills: Use[];
  commands: Run[];
  /** The last few commands of the newest turn, also those that only looked. Absent from older snapshots. */
  steps?: Run[];
  /** The newest tool calls that the human turned down with no message. Absent from older snapshots. */
  refusals?: Refusal[];
  failures: Failure[];
  /** Only those not seen to end. */
  processes: Process[];
  schedulers: Scheduler[];
  subagents: Subagent[];
  /** Paths in temporary folders that the session wrote to. */
  scratch: Item[];
  /** Commands that regain a log-in. */
  logins: Item[];
  /** Questions that still wait for the user. */
  questions: Question[];
  /** The newest messages, clipped. */
  conversation: Message[];
  context?: ContextUse;
  compactions: Compaction[];
  /** Our own texts that were injected or pasted into the session. */
  seeds: Seed[];
}

export interface SessionFacts extends Particulars {
  agent: string;
  id: string;
  startedAt?: number;
  updatedAt?: number;
  /** How many messages the human has sent. */
  turns: number;
  /** The last line that gave an event. */
  lines: number;
  promptedAt?: number;
  activity: Activity;
}

export interface Item {
  /** Made from the item's kind and words, so it is the same in every read and in every session. */
  id: string;
  /** One line, with no control characters but tabs in code. It may hold Markdown, so escape it where it is shown. */
  text: string;
  source: Source;
}

export interface Source {
  agent: string;
  session: string;
  /** The record's number; 0 for a person's edit. */
  line: number;
  /** The words that bear the item out, kept so that they outlive the transcript. */
  quote: string;
  time?: number;
  /** Absent for a transcript's record. A `save` made a commit, when the transcript had come as far as `line`. */
  origin?: 'terminal' | 'edit' | 'save';
}

/** `done` means that the agent finished its turn on it, not that the result was verified. */
export interface Request extends Item {
  status: 'open' | 'done' | 'superseded';
  /** How the agent's closing message began. */
  outcome?: Item;
  /** The agent answered that the user was right. */
  corrects?: true;
  /** It asked nothing, and the agent answered at once and in a few words. */
  acknowledged?: true;
  /** Files were changed before the next request. */
  worked?: true;
  /** The later session in which it ceased to be open. */
  settledIn?: string;
}

export interface Rule extends Item {
  scope: 'lasting' | 'task';
  status: 'active' | 'revoked' | 'ended';
  /** It came from a shared block and the user has not approved it. */
  unconfirmed?: boolean;
}

export interface Todo extends Item {
  status: TodoStatus;
}

/** `text` is the plan's title. */
export interface Plan extends Item {
  approved: boolean;
  steps: string[];
}

/** A `remark` is something the human stated that is neither a request nor clearly a rule. */
export type FactKind = 'decision' | 'cause' | 'dead-end' | 'gotcha' | 'number' | 'link' | 'result' | 'next' | 'remark';

/** A quoted sentence. What the agent said is a claim, never a verified fact. */
export interface Fact extends Item {
  kind: FactKind;
  by: 'user' | 'agent';
  /** From 0 up: how much the words themselves promise, whatever their age. */
  worth: number;
  /** The heading that it stood under, with which `text` begins. */
  lead?: string;
  /** Where the agent said it: closing a turn, in a plan, or in passing. */
  setting?: 'answer' | 'plan' | 'aside';
  /** It cannot be understood without the words before it. */
  leans?: true;
  /** It tells what the agent was about to do. */
  announces?: true;
  /** The user's next message doubted the answer that it is part of, or made the agent give way. */
  disputed?: true;
  /** The agent later took it back. */
  withdrawn?: true;
}

/** `text` is the path, absolute where the session's folder is known. */
export interface FileChange extends Item {
  action: Exclude<FileAction, 'read'>;
  edits: number;
  symbols: string[];
}

/** `text` is the subject. */
export interface Commit extends Item {
  hash: string;
  branch?: string;
}

/** `text` is its address. */
export interface PullRequest extends Item {
  title?: string;
  /** The session opened it. Any other is one that the agent linked to the session, as it does after a push. */
  opened: boolean;
}

export interface Use {
  name: string;
  count: number;
  lastAt?: number;
}

/** `text` is the command on one line, clipped; the source's quote pastes as it is. */
export interface Run extends Item {
  exitCode: number | null;
  cwd?: string;
  /** A test run's totals, as the runner printed them. */
  totals?: string;
  /** The branch that it switched to. */
  branch?: string;
  /** The lines of its output that say why it failed. */
  error?: string;
  /** It tests, builds or lints. */
  check?: boolean;
}

/** `text` is the call. */
export interface Refusal extends Item {
  /** What the call was answered with: probably the human's reason, but possibly the tool's own error. */
  words?: string;
}

export interface Failure extends Run {
  error: string;
  status: 'open' | 'fixed';
  /** The run that closed it showed no failure, but its exit code was hidden. */
  passUnseen?: true;
  /** What happened between the failure and the passing run, or since the failure while it is open. */
  tried: { files: string[]; commands: string[] };
}

/** `text` is the command. */
export interface Process extends Item {
  handle: string;
  cwd?: string;
  pid?: number;
  outputFile?: string;
  /** What the agent said about when it finishes. */
  expected?: string;
}

/** `text` is the timing. */
export interface Scheduler extends Item {
  prompt: string;
}

/** `text` is its task. */
export interface Subagent extends Item {
  findings?: string;
  /** It was not seen to end. */
  running?: true;
}

export interface Question extends Item {
  options: string[];
}

export interface Message {
  role: 'human' | 'agent';
  text: string;
  line: number;
  /** The number of the human message that it is, or that it answers. */
  turn: number;
  via?: Via;
}

export interface ContextUse {
  used: number;
  window?: number;
  /** The part of the window that a prompt may fill, where the agent states it. */
  promptLimit?: number;
  estimated: boolean;
  /** The usual growth in one turn. */
  perTurn?: number;
}

export interface Compaction {
  line: number;
  time?: number;
  trigger: Trigger;
  before?: number;
  after?: number;
  /** Kept for the newest compactions only. */
  summary?: string;
}

export interface Seed {
  line: number;
  by: 'hook' | 'human';
  /** The `^compact-resume-…` anchors and `distill-resume:…` tokens that it names. */
  marks: string[];
  /** Kept for the newest seeds only. */
  text?: string;
}

/** What a session hands on to one that resumes it. */
export type Inheritance = Partial<
  Pick<
    Ledger,
    | 'goal'
    | 'requests'
    | 'rules'
    | 'plan'
    | 'todos'
    | 'facts'
    | 'files'
    | 'commits'
    | 'pullRequests'
    | 'failures'
    | 'processes'
    | 'schedulers'
    | 'subagents'
    | 'logins'
    | 'questions'
  >
>;

/** The user's own changes to a session's rules. A rewording is a drop and an addition. */
export interface RuleEdits {
  added: { text: string; time: number }[];
  dropped: string[];
}
