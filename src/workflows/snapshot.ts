import type { Ledger } from '../ledger/ledger';
import { originsOf } from '../store/inheritance';
import { readLastSave, sessionKey } from '../store/records';
import { digestOf } from '../store/sealed';
import { withStoreLock } from '../store/shelves';
import { readSnapshot, writeSnapshot } from '../store/snapshots';
import { scrubStore, type ScrubbingSession } from './scrub';

/** Replaces the session's private snapshot. False when there is no new work since that or its last save. */
export async function takeSnapshot(session: ScrubbingSession): Promise<boolean> {
  const { ledger, project } = session;
  if (ledger.session.turns === 0 && ledger.commands.length === 0 && ledger.files.length === 0) return false;
  const [id, work] = [sessionKey(ledger.session), workOf(ledger)];
  return withStoreLock(project, async () => {
    await scrubStore(session, 'snapshot');
    const [previous, lastSave] = [await readSnapshot(project, id), await readLastSave(project, ledger.session)];
    const isBehind =
      previous && ledger.session.lines < previous.ledger.session.lines && isOlder(ledger, previous.ledger);
    if (isBehind || previous?.work === work || lastSave?.work === work) return false;
    const [origin] = await originsOf(ledger, project);
    const continues = origin?.block && { name: origin.block.name, saveId: origin.block.saveId };
    await writeSnapshot(project, { id, savedAt: Date.now(), work, continues, ledger: { ...ledger, conversation: [] } });
    return true;
  });
}

/** A digest of what the session has done. Context use, a compaction and the like are not work. */
export function workOf({ session, rules, requests, todos, files, commands, lastSaid }: Ledger): string {
  const inForce = rules.filter((rule) => rule.status === 'active').map((rule) => rule.id);
  const edits = files.map((file) => [file.id, file.edits]);
  const work = [session.turns, inForce.sort(), requests.at(-1)?.status, todos, edits, commands.at(-1), lastSaid?.id];
  return digestOf(JSON.stringify(work));
}

/** An editor may hold an earlier reading of a session than a hook has just kept. */
function isOlder(ledger: Ledger, than: Ledger): boolean {
  return (ledger.session.updatedAt ?? 0) <= (than.session.updatedAt ?? 0);
}
