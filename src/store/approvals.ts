import { join } from 'node:path';
import { lineKey, type BlockLine } from '../checkpoint/block/format';
import type { Project } from './project';
import { readRecord, writeRecord } from './records';

/** The keys of the shared lines that the user wrote or approved. A line that changes needs approval again. */
export async function approvedKeys(project: Project): Promise<Set<string>> {
  return new Set((await readRecord<{ keys: string[] }>(approvalsFile(project)))?.keys);
}

/** Call it under the store's lock. */
export async function addApprovals(project: Project, lines: BlockLine[]): Promise<void> {
  const keys = await approvedKeys(project);
  const added = lines.map(lineKey).filter((key) => !keys.has(key));
  if (added.length > 0) await writeRecord(approvalsFile(project), { keys: [...keys, ...added] });
}

function approvalsFile(project: Project): string {
  return join(project.folder, 'approved.json');
}
