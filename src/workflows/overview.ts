import type { BlockLine } from '../checkpoint/block/format';
import { DistillError } from '../errors';
import { plural } from '../ledger/text';
import { approvedKeys } from '../store/approvals';
import { openBlock, type StoredBlock } from '../store/blocks';
import type { Project } from '../store/project';
import { driftFinder } from './drift';

const UNSYNCED = ['uncommitted', 'unpushed'] as const;

/** What a list shows of a block. */
export interface BlockSummary {
  block: StoredBlock;
  lines: BlockLine[];
  branch?: string;
  /** What was not in sync when it was saved. */
  unsynced: (typeof UNSYNCED)[number][];
  drift: string[];
  unconfirmed: number;
  /** Why its private record could not be read. */
  problem?: string;
}

/** Git is asked once for each repository, however many blocks there are. */
export async function summarise(project: Project, blocks: StoredBlock[]): Promise<BlockSummary[]> {
  const [driftSince, approved] = [await driftFinder(project), await approvedKeys(project)];
  const summaries: BlockSummary[] = [];
  for (const block of blocks) {
    try {
      const { lines, record } = await openBlock(project, block, approved);
      const repositories = record?.surroundings.repositories ?? [];
      summaries.push({
        block,
        lines,
        branch: repositories[0]?.branch ?? record?.session.branch,
        unsynced: UNSYNCED.filter((kind) => repositories.some((counts) => counts[kind] > 0)),
        drift: record ? await driftSince(record.surroundings) : [],
        unconfirmed: lines.filter((line) => line.unconfirmed).length,
      });
    } catch (error) {
      if (!(error instanceof DistillError)) throw error;
      summaries.push({ block, lines: [], unsynced: [], drift: [], unconfirmed: 0, problem: error.message });
    }
  }
  return summaries;
}

export function marksOf({ unsynced, drift, unconfirmed, problem }: BlockSummary): string[] {
  const marks = [...unsynced, drift.length > 0 && 'drifted', unconfirmed > 0 && `${unconfirmed} unconfirmed`];
  return [...marks, problem !== undefined && 'needs repair'].filter((mark) => mark !== false);
}

export function ageOf(time: number, now = Date.now()): string {
  const minutes = Math.floor((now - time) / 60_000);
  if (minutes < 2) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return `${minutes < 1440 ? plural(Math.floor(minutes / 60), 'hour') : plural(Math.floor(minutes / 1440), 'day')} ago`;
}
