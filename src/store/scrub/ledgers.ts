import { heritage } from '../../checkpoint/block/hand-on';
import type { Inheritance, Item } from '../../ledger/ledger';
import { readHeritage, saveFile, writeRecord } from '../records';
import { readSnapshot, snapshotFile } from '../snapshots';
import { itemsOf, saveInScope, type Scope } from './scope';
import { scrubbed } from './text';

/** The members that things are found or told apart by. A password can be the same word as one of them. */
const NAMING =
  /^(?:id|key|saveId|name|anchor|session|agent|kind|status|scope|origin|action|cwd|root|branch|head|hash)$/;

export async function scrubSave(scope: Scope, id: string): Promise<void> {
  const { project, known } = scope;
  const record = await saveInScope(scope, id);
  if (!record) return;
  const inherited = await readHeritage(project, id);
  const ids = newIds(inherited ?? {}, scope);
  // The record goes first, since its new ids can be told only while the ledger has the old ones.
  const deleted = Object.entries(record.deleted ?? {}).map(([old, at]) => [ids.get(old) ?? old, at]);
  const renamed = { ...record, deleted: Object.fromEntries(deleted) };
  await replace(saveFile(project, id, 'json'), record, scrubbedData(renamed, known, ids));
  await replace(saveFile(project, id, 'ledger.json'), inherited, scrubbedData(inherited, known, ids));
}

export async function scrubSnapshot(scope: Scope, id: string): Promise<void> {
  const { project, known } = scope;
  const snapshot = await readSnapshot(project, id);
  if (!snapshot || !scope.sessions.has(snapshot.ledger.session.id)) return;
  const ids = newIds(heritage(snapshot.ledger), scope);
  await replace(snapshotFile(project, id), snapshot, scrubbedData(snapshot, known, ids));
}

/**
 * An item's id follows its words, so the session now has another for each item that held a secret. Under the old one,
 * a line that a person deleted or a fact that they pruned would come back.
 */
function newIds(stored: Inheritance, { session, items, known }: Scope): Map<string, string> {
  const kindOf = ({ id }: Item): string => id.slice(0, id.indexOf('-'));
  const ids = new Map<string, string>();
  for (const old of itemsOf(stored)) {
    const text = old.source.session === session ? scrubbed(old.text, known) : old.text;
    if (text === old.text) continue;
    const now = items.find((item) => item.text === text && item.id !== old.id && kindOf(item) === kindOf(old));
    if (now) ids.set(old.id, now.id);
  }
  return ids;
}

export function scrubbedData(
  data: object | undefined,
  known: readonly string[],
  ids: Map<string, string>,
): string | undefined {
  return JSON.stringify(data, (key, value: unknown) =>
    typeof value === 'string' ? (ids.get(value) ?? (NAMING.test(key) ? value : scrubbed(value, known))) : value,
  );
}

async function replace(path: string, data: object | undefined, json: string | undefined): Promise<void> {
  if (json !== undefined && json !== JSON.stringify(data)) await writeRecord(path, JSON.parse(json) as object);
}
