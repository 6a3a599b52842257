// PLACEHOLDER
import type { Ledger } from '../ledger/ledger';

export interface Pointer {
  /** Without the `^`. */
  anchor: string;
  workstream: string;
  /** The entry's file. */
  path: string;
  /** The state in one line. */
  state: string;
}

/** `files` were written and read back. `skipped` is the reason when there are none. */
export interface Pointed {
  files: string[];
  skipped?: string;
  warnings: string[];
}

export async function pointMemories(
  _session: { ledger: Ledger; project: { root: string; name: string } },
  _settings: object,
  _pointer: Pointer,
): Promise<Pointed> {
  return { files: [], skipped: 'memory pointers are off', warnings: [] };
}
