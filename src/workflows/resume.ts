// PLACEHOLDER
import type { Ledger } from '../ledger/ledger';
import type { Project } from '../store/project';

export interface ResumeOptions {
  /** A workstream, `entry/workstream` or an anchor. */
  name?: string;
  /** In tokens, and at most four times as many bytes. The default gives at most 9,500 bytes. */
  budget?: number;
  /** Runs no git, as a hook must not. */
  withoutGit?: boolean;
}

export interface Resumed {
  text: string;
  name: string;
  anchor: string;
  drift: string[];
  unconfirmed: number;
}

/** The text to start a fresh context from. The session that it is given to inherits the block's ledger. */
export function resumeText(_project: Project, _options: ResumeOptions = {}): Promise<Resumed> {
  return Promise.reject(new Error('Not built yet.'));
}

/** A session's own state as it is now, with its block's notes and hand edits. It runs no git and writes nothing. */
export function stateText(_session: { ledger: Ledger; project: Project }, _budget?: number): Promise<string> {
  return Promise.reject(new Error('Not built yet.'));
}
