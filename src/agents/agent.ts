import type { Happening } from '../ledger/events';
import type { Compaction, ContextUse, SessionFacts } from '../ledger/ledger';

/** All that is particular to one agent and needed to read its sessions. */
export interface Agent {
  id: string;
  name: string;
  formats: Format[];
  /** The folders in which its sessions appear, whether or not they exist yet. */
  roots(scope: Scope): string[];
  /** The top-level sessions that ran in or below the scope's folders, without reading them through. */
  find(scope: Scope): Promise<Found[]>;
  /** Absent when the point is unknown. */
  compactionPoint(session: SessionFacts, context: ContextUse, past: Compaction[]): CompactionPoint | undefined;
  /** The sessions that a process holds now, where the agent records that. */
  running?(): Promise<Running[]>;
  /** Why its sessions cannot be read here without its hooks. */
  limitation?(): { what: string; fix: string } | undefined;
  /** Whether this process was started by the agent, and from which session where the environment says. */
  caller?(env: NodeJS.ProcessEnv): { session?: string } | undefined;
  /** Absent for an agent that does not run in a terminal. */
  terminal?: { program: string; promptArguments(prompt: string): string[]; compact?: string; clear?: string };
  /** Where it loads skills from, relative to the project and to the home folder. */
  skillFolders: { project: string[]; user: string[] };
}

export interface Scope {
  /** Absent for every folder. */
  folders?: string[];
  /** Folders in which the editor keeps this window's chat sessions. */
  editorStorage?: string[];
}

/** Where a transcript is. `key` picks one session where a file holds several. */
export interface Location {
  path: string;
  key?: string;
}

export interface Found extends Location {
  agent: string;
  id: string;
  cwd?: string;
  modifiedAt: number;
}

export interface Running {
  id: string;
  pid: number;
  state?: 'busy' | 'idle' | 'waiting';
}

export interface CompactionPoint {
  tokens: number;
  window?: number;
  /** Where the figure comes from, as a phrase for the tooltip. */
  basis: string;
}

export type Format = LineFormat<unknown> | WholeFormat;
export type Emit = (happening: Happening, time?: number) => void;
export type JsonObject = Record<string, unknown>;

/** An append-only JSON Lines log. `State` is plain data, so that a later run can go on from a byte offset. */
export interface LineFormat<State> {
  kind: 'lines';
  /** `records` are the file's first few. */
  recognises(records: JsonObject[]): boolean;
  /** `path` is the transcript's, for a reader that also looks at files beside it. */
  start(path?: string): State;
  /** A reader that redacts what it holds takes the journal's fingerprints, so that both learn each secret. */
  shareSecrets?(state: State, known: string[]): void;
  /** Returns the record's type when it is one that the reader does not know. */
  read(state: State, record: JsonObject, line: number, emit: Emit): string | undefined;
  /** The fast path: true when the line's bytes were dealt with just as `read` would, so that it need not be parsed. */
  skim?(state: State, bytes: Buffer, line: number, emit: Emit): boolean;
  /** The start of another file that comes before this one's lines. */
  continues?(first: JsonObject, path: string): Promise<{ path: string; bytes: number } | undefined>;
}

/** A transcript that must be read again whole when it changes: a document, a log of edits, a database. */
export interface WholeFormat {
  kind: 'whole';
  /** `head` is the file's first 64 KB, and `records` are the JSON objects on its first few whole lines. */
  recognises(head: Buffer, records: JsonObject[]): boolean;
  /** `at` gives the emitter for a record's number. */
  read(location: Location, at: (line: number) => Emit): Promise<Skipped>;
  /** What changes whenever the session does, where the file's size and time do not tell. */
  stamp?(location: Location): Promise<string>;
}

export interface Skipped {
  damaged: number;
  /** Counts by record type. */
  unknown: Record<string, number>;
}
