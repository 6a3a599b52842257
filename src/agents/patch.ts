import type { FileAction, HappeningOf } from '../ledger/events';

export type FileEvent = HappeningOf<'file'>;

const ACTIONS: Record<string, FileAction> = { Add: 'created', Update: 'edited', Delete: 'deleted' };
const ADDED_LIMIT = 6000;

/** The files that a patch in the `*** Begin Patch` form changes. Several agents take that form. */
export function filesOfPatch(patch: string): FileEvent[] {
  return patch
    .split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m)
    .slice(1)
    .flatMap((section) => {
      const [, verb = '', path = '', movedTo] = /^(\w+) File: (.*)(?:\r?\n\*\*\* Move to: (.*))?/.exec(section) ?? [];
      return changeOf(path.trim(), ACTIONS[verb] ?? 'edited', addedLines(section), movedTo?.trim());
    });
}

/** A move is told as a deletion and a creation. */
export function changeOf(path: string, action: FileAction, added: string, movedTo?: string): FileEvent[] {
  if (!movedTo) return [{ kind: 'file', path, action, added }];
  return [
    { kind: 'file', path, action: 'deleted' },
    { kind: 'file', path: movedTo, action: 'created', added },
  ];
}

/** The first few kilobytes of the lines that a diff adds. Lines stay whole, so that no secret is cut in two. */
export function addedLines(diff: string): string {
  let added = '';
  for (const [line] of diff.matchAll(/^\+(?!\+\+ ).*/gm)) {
    added += `${line.slice(1)}\n`;
    if (added.length > ADDED_LIMIT) break;
  }
  return added;
}
