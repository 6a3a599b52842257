import type { FileAction, HappeningOf } from '../events';
import type { At, Journal, Touch } from '../journal';
import { symbolsIn } from '../language/shell';
import { fileKeyOf, resolvePath } from '../paths';
import { kept, learnFrom } from './keep';
import { lastEditOf } from './last-edit';

const MOST_FILES = 2000;

export function foldFile(journal: Journal, event: HappeningOf<'file'>, at: At): void {
  const { path, action, added } = event;
  if (action === 'edited') journal.lastEdit = lastEditOf(event, journal.known, at);
  if (added) learnFrom(journal, added);
  const symbols = added ? symbolsIn(added.slice(0, 3000)) : [];
  const safe = symbols.length > 0 ? kept(journal, symbols.join(' '), 400).split(' ') : undefined;
  touch(journal, resolvePath(kept(journal, path, 1000).replaceAll('\n', ' '), journal.session.cwd), action, at, safe);
}

export function touch(journal: Journal, path: string, action: FileAction, at: At, symbols?: string[]): void {
  const { touches } = journal;
  touches.push({ line: at.line, time: at.time, path, action, count: 1, symbols });
  if (touches.length % 500 > 0) return;
  const recent = touches.splice(-200);
  const settled = mergeTouches(touches);
  const reads = new Set(settled.filter((it) => it.action === 'read').slice(-60));
  journal.touches = [...settled.filter((it) => it.action !== 'read' || reads.has(it)).slice(-MOST_FILES), ...recent];
}

/** One entry a file, at the place of its last change. */
export function mergeTouches(touches: Touch[]): Touch[] {
  const files = new Map<string, Touch>();
  for (const next of touches) {
    const key = fileKeyOf(next.path);
    const earlier = files.get(key);
    if (next.action === 'read' && earlier && earlier.action !== 'read') continue;
    files.delete(key);
    // Some agents do not say whether a write made the file, but one that was read before is not new.
    if (earlier?.action === 'read' && next.action === 'created') files.set(key, { ...next, action: 'edited' });
    else if (!earlier || earlier.action === 'read') files.set(key, next);
    else {
      const action = next.action === 'deleted' ? 'deleted' : earlier.action === 'created' ? 'created' : 'edited';
      const symbols = [...new Set([...(earlier.symbols ?? []), ...(next.symbols ?? [])])].slice(0, 8);
      files.set(key, { ...next, action, count: earlier.count + next.count, symbols });
    }
  }
  return [...files.values()];
}
