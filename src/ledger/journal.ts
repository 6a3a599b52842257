import type { FileAction, TodoStatus, Via } from './events';
import type { Claim } from './language/claims';
import type { Statement } from './language/prompt';
import type { Purpose } from './language/shell';
import type { Compaction, ContextUse, Message, Seed, SessionFacts } from './ledger';

/**
 * The fold's state: plain, redacted and bounded; some members are worked out on first use. Each list is in file order and each entry has its line, so a rewind
 * is a cut. Whatever depends on later events (a request's status, a rule's end, a fix) is left to the view.
 */
export interface Journal extends Lists {
  session: SessionFacts;
  context?: ContextUse;
  /** The lines that the newest edit added. */
  lastEdit?: At & { text: string };
  /** One-way fingerprints of the secrets seen so far. */
  known: string[];
}

export interface Lists {
  turns: Turn[];
  statements: (At & Statement & { turn: number; about?: string })[];
  /** Those of an opening summary. The view adds the best of the replies'. */
  claims: (At & Claim & { turn: number; planned?: true })[];
  replies: Reply[];
  messages: (Message & At)[];
  touches: Touch[];
  runs: RunEntry[];
  /** The newest commands of any purpose. */
  steps: RunEntry[];
  refusals: (At & { text: string; words?: string })[];
  commits: (At & { hash: string; subject: string; branch?: string })[];
  pullRequests: (At & { url: string; title?: string; opened: boolean })[];
  uses: (At & { name: string; count: number; skill?: true })[];
  todoLists: (At & { items: { text: string; status: TodoStatus }[] })[];
  plans: (At & { title: string; steps: string[]; approved: boolean })[];
  questions: (At & { text: string; options: string[] })[];
  jobs: Job[];
  compactions: Compaction[];
  seeds: Seed[];
}

/** The fold copies these two by name: an object that begins with a spread is several times slower to make. */
export interface At {
  line: number;
  time?: number;
}

export interface Turn extends At {
  number: number;
  via: Via;
  text: string;
  /** The question or offer that it answers. */
  about?: string;
  /** Set when the message asks for nothing of its own. */
  short?: 'assent' | 'thanks' | 'rules';
  usedBefore?: number;
  /** The agent's newest message, while no tool call has followed it. */
  answer?: At & { text: string; unfinished?: true };
  /** The answer with which the agent had come to rest when a background job's end woke it. */
  closing?: At & { text: string };
}

export interface Reply extends At {
  turn: number;
  length: number;
  /** It was the agent's last word before the human's next message. */
  closes?: true;
  /** It is a plan, and whether the agent recorded the human's approval of it. */
  plan?: 'approved' | 'proposed';
  claims: Claim[];
}

export interface Touch extends At {
  path: string;
  action: FileAction;
  count: number;
  symbols?: string[];
}

export interface RunEntry extends At {
  turn: number;
  command: string;
  core: string;
  purpose: Purpose;
  exitCode: number | null;
  cwd?: string;
  /** Where its first check ran, if a `cd` after the command's start went there. */
  checkedIn?: string;
  error?: string;
  totals?: string;
  /** The checks that its scripts ran, in the form of `core`. */
  ran?: string;
  /** The branch that it switched to. */
  branch?: string;
  by?: 'user';
  origin?: 'terminal';
}

/** Something that runs beside the conversation. `text` is a command, a task or a scheduler's timing. */
export interface Job extends At {
  kind: 'process' | 'subagent' | 'scheduler';
  id: string;
  text: string;
  detail?: string;
  cwd?: string;
  pid?: number;
  outputFile?: string;
  ended?: At & { findings?: string };
}

export function startJournal(agent: string, id: string): Journal {
  return {
    session: { agent, id, turns: 0, lines: 0, activity: 'idle' },
    known: [],
    turns: [],
    statements: [],
    claims: [],
    replies: [],
    messages: [],
    touches: [],
    runs: [],
    steps: [],
    refusals: [],
    commits: [],
    pullRequests: [],
    uses: [],
    todoLists: [],
    plans: [],
    questions: [],
    jobs: [],
    compactions: [],
    seeds: [],
  };
}

/** True once a resume block's anchor or a handoff's token has been seen. */
export function hasResumed({ seeds }: Pick<Journal, 'seeds'>): boolean {
  return seeds.some(({ marks }) => marks.length > 0);
}

/** The journal without what happened from line `from` on. The one given is not changed. */
export function cutAt(journal: Journal, from: number): Journal {
  const before = <Entry extends At>(list: Entry[]): Entry[] => list.filter(({ line }) => line < from);
  const earlier = <Entry extends At>(entry?: Entry): Entry | undefined =>
    entry && entry.line < from ? entry : undefined;
  const undone = journal.turns.find(({ line }) => line >= from);
  const used = undone?.usedBefore;
  return {
    session: { ...journal.session, turns: undone ? undone.number - 1 : journal.session.turns },
    context: journal.context && used !== undefined ? { ...journal.context, used } : journal.context,
    lastEdit: earlier(journal.lastEdit),
    known: journal.known,
    turns: before(journal.turns).map((turn) => ({
      ...turn,
      answer: earlier(turn.answer),
      closing: earlier(turn.closing),
    })),
    statements: before(journal.statements),
    claims: before(journal.claims),
    replies: before(journal.replies),
    messages: before(journal.messages),
    touches: before(journal.touches),
    runs: before(journal.runs),
    steps: before(journal.steps),
    refusals: before(journal.refusals),
    commits: before(journal.commits),
    pullRequests: before(journal.pullRequests),
    uses: before(journal.uses),
    todoLists: before(journal.todoLists),
    plans: before(journal.plans),
    questions: before(journal.questions),
    jobs: before(journal.jobs).map((job) => ((job.ended?.line ?? 0) < from ? job : { ...job, ended: undefined })),
    compactions: before(journal.compactions),
    seeds: before(journal.seeds),
  };
}
