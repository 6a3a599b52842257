import { heritage } from '../../checkpoint/block/hand-on';
import type { Inheritance, Item, Ledger } from '../../ledger/ledger';
import type { Project } from '../project';
import { readSave, type SaveRecord } from '../records';

/**
 * What a session's secrets are taken out of: what it stored, and what the sessions that it resumed stored. Any output
 * can name a string as a secret and the change cannot be undone, so other work is left alone.
 */
export interface Scope {
  session: string;
  /** What the session holds now. */
  items: Item[];
  project: Project;
  known: readonly string[];
  sessions: Set<string>;
}

export function scopeOf(ledger: Ledger, project: Project, known: readonly string[]): Scope {
  const [session, items] = [ledger.session.id, itemsOf(heritage(ledger))];
  return { session, items, project, known, sessions: new Set([session, ...items.map(({ source }) => source.session)]) };
}

/** The save's record, unless that is gone or another session's. */
export async function saveInScope(
  { project, sessions }: Scope,
  saveId: string | undefined,
): Promise<SaveRecord | undefined> {
  const record = saveId ? await readSave(project, saveId) : undefined;
  return record && sessions.has(record.session.id) ? record : undefined;
}

export function itemsOf(inherited: Inheritance): Item[] {
  return Object.values(inherited).flatMap((part): Item[] => (Array.isArray(part) ? part : part?.source ? [part] : []));
}
