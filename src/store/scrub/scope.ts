import { heritage } from '../../checkpoint/block/hand-on';
import type { Inheritance, Item, Ledger } from '../../ledger/ledger';
import type { Project } from '../project';
import { readSave } from '../records';

/**
 * What a session's secrets are taken out of: what it stored, and what the sessions that it resumed stored. Any output
 * can name a string as a secret and the change cannot be undone, so other work is left alone.
 */
export interface Scope {
  ledger: Ledger;
  project: Project;
  known: readonly string[];
  sessions: Set<string>;
}

export function scopeOf(ledger: Ledger, project: Project, known: readonly string[]): Scope {
  const sources = itemsOf(heritage(ledger)).map(({ source }) => source.session);
  return { ledger, project, known, sessions: new Set([ledger.session.id, ...sources]) };
}

export async function isInScope({ project, sessions }: Scope, saveId: string | undefined): Promise<boolean> {
  const record = saveId ? await readSave(project, saveId) : undefined;
  return !!record && sessions.has(record.session.id);
}

export function itemsOf(inherited: Inheritance): Item[] {
  return Object.values(inherited).flatMap((part): Item[] => (Array.isArray(part) ? part : part?.source ? [part] : []));
}
