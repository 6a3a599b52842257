import type { GenericSchema } from 'valibot';

/** A model that answers one structured request at a time, within the deadline and the daily cap of the settings. */
export interface Model {
  /** For reports and the log, such as "Claude Code" or "llama3 at localhost:11434". */
  name: string;
  /** A missing model, a time-out, a cancellation, a reached cap or a bad reply rejects with a `DistillError`. */
  ask<Reply>(request: ModelRequest<Reply>): Promise<Reply>;
}

export interface ModelRequest<Reply> {
  /** A word for the log, such as "reflection". */
  purpose: string;
  instructions: string;
  /** Redacted again before it is sent, as is every string of the reply. */
  input: string;
  /** One `object` at the root, of objects, arrays, strings, numbers, booleans, picklists and optionals. */
  schema: GenericSchema<unknown, Reply>;
  signal?: AbortSignal;
}
