import type { Skipped } from '../agents/agent';
import type { Gauge } from '../ledger/gauge';
import type { Journal } from '../ledger/journal';
import type { Rulebook } from '../ledger/rulebook';
import type { Estimate } from './estimate';
import type { Cursor } from './lines';

/** All that has been learned from one transcript, as plain data. This is what the cache holds. */
export interface Progress extends Position {
  journal: Journal;
}

/** Progress with a gauge in place of the journal, which makes it quick to load and to bring up to date. */
export interface Outline extends Position {
  gauge: Gauge;
  rulebook?: Rulebook;
}

/** How far a transcript has been read. */
export interface Position {
  agent: string;
  /** The format's place in the agent's list. */
  format: number;
  skipped: Skipped;
  estimate: Estimate;
  /** What the file looked like when it was read to its end. */
  stamp?: string;
  /** Absent for a transcript that is read again whole. */
  resume?: Resume;
}

export interface Resume extends Omit<Cursor, 'skipped'> {
  inode: number;
  /** A digest of the first and the last bytes before the offset, which tells an append from a rewrite. */
  fingerprint: string;
}
