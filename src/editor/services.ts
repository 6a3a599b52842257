import type * as vscode from 'vscode';
import type { Project } from '../store/project';
import type { Settings } from '../store/settings';
import type { WatchedSession } from './sessions/watched';
import type { Connection } from './worker/connection';

export type { WatchedSession };

/** What a feature gets when it starts. Everything registered through it is disposed with the extension. */
export interface Services {
  context: vscode.ExtensionContext;
  log: Log;
  commands: Commands;
  workspace: Workspace;
  sessions: Sessions;
  agents: Agents;
  documents: Documents;
  /** Runs one of the `calls` in worker/main.ts. Whatever reads a transcript, the store or a repository belongs there. */
  inWorker: Connection['call'];
  /** Adds to the list that a click on the status bar opens. Lower `order` comes first. */
  addAction: (action: Action) => void;
  /** Adds rows under each session in the Sessions view. */
  addSessionRows: (rows: (session: WatchedSession) => Row[] | Promise<Row[]>) => void;
  /** For a change to what a session knows that its transcript does not show. */
  redrawSessions: () => void;
}

/** Lines are redacted, and go to the Session Distiller output channel. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
  /** Runs work that nobody waits for: its failure is a log line. */
  background(what: string, work: () => unknown): void;
}

export interface Commands {
  /** A failure is shown as one sentence, or thrown to a caller that passed plain arguments. A cancellation is silent. */
  register<Arguments extends unknown[]>(id: string, run: (...args: Arguments) => unknown): void;
  /** True for a caller's plain options object, with which a command asks nothing. False for a row or no argument. */
  isCall(argument: unknown): argument is Record<string, unknown>;
}

export interface Workspace {
  /** The projects of this window's folders, each once. It waits until their settings and trust are mirrored. */
  projects(): Promise<Project[]>;
  /** The settings as the command line sees them, trust included. */
  settings(): Promise<Settings>;
  /** Fires once new settings, folders or trust are mirrored. */
  onChanged: vscode.Event<void>;
}

export interface Sessions {
  /** Settles once the sessions on disk have been found and read. */
  ready: Promise<void>;
  active(): WatchedSession | undefined;
  /** The watched sessions, the one last prompted first. */
  all(): WatchedSession[];
  /**
   * The session that a command's argument means, read up to its last line: a session's row, `{ session: id }`,
   * `{ transcript: path }`, else the active one. Asks for a row that was lost, and throws when there is none.
   */
  resolve(argument?: unknown): Promise<WatchedSession>;
  /** The list, the active session or any session has changed. */
  onChanged: vscode.Event<void>;
  /** A session that began while this window was open. */
  onStarted: vscode.Event<WatchedSession>;
  onTurnEnded: vscode.Event<WatchedSession>;
  /** `status.level` rose to `warn` or `urgent`, or was there when a session in use was first read. */
  onLevelCrossed: vscode.Event<WatchedSession>;
  onCompacted: vscode.Event<WatchedSession>;
  /** Its process or its terminal has gone. */
  onEnded: vscode.Event<WatchedSession>;
}

export interface Agents {
  /** Types a message once the turn has ended and the user has confirmed. Tells the user how `what` went. */
  send(session: WatchedSession, text: string, what: string): Promise<Sent>;
  /** The same for the agent's own compact or clear command. */
  run(session: WatchedSession, command: 'compact' | 'clear'): Promise<Sent>;
  /** Gives text to a fresh context. Without `to` it asks where. Resolves to where it went. */
  handOver(text: string, options?: { to?: Destination; cwd?: string }): Promise<Destination | undefined>;
}

/** `ran` was seen in the transcript, `typed` was not; `copied` went to the clipboard as there was no way to type. */
export type Sent = 'ran' | 'typed' | 'copied' | 'cancelled';

/** An agent's id means a new terminal that runs it. */
export type Destination = 'clipboard' | 'chat' | { agent: string };

export interface Documents {
  /** A read-only document's address, for `vscode.diff` and the like. The name's extension picks the language. */
  uri(name: string, text: string): vscode.Uri;
  show(name: string, text: string): Promise<void>;
  /** Resolves to a function that closes it. */
  diff(title: string, name: string, before: string, after: string): Promise<() => Thenable<unknown>>;
}

export interface Action {
  /** May begin with an icon, such as `$(save)`. */
  label: string;
  detail?: string;
  /** Run with no arguments. */
  command: string;
  order: number;
  /** Also offered as a button on the warning, under this title. It then gets the session's row as its argument. */
  onWarning?: string;
  when?: (session: WatchedSession | undefined) => boolean;
}

/** A command on a row gets the row as its argument, which `sessions.resolve` accepts. */
export interface Row extends vscode.TreeItem {
  children?: Row[];
}
