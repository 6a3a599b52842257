import { existsSync, statSync } from 'node:fs';
import { archiveEntries, type Origin } from './archive-entries';
import type { Apply } from './changes';
import { listSkills, type Skill } from './library';
import { type Library, statePath } from './places';
import { removalOf, writeStep } from './steps';

/** A pin is kept by name, so that it holds in every worktree. */
type Named = Pick<Skill, 'scope' | 'name'>;

export async function isPinned(library: Library, skill: Named & Pick<Skill, 'folder'>): Promise<boolean> {
  if (!existsSync(pinFile(library, skill))) return false;
  const archived = await archiveEntries(library, skill.scope, `${skill.name}-`);
  return !archived.some(({ origin }) => origin.folder === skill.folder && leftItsPin(library, skill, origin));
}

/** Releases up to 0.4.0 archived a skill without its pin. One that is older than the archiving is that skill's. */
export function leftItsPin(library: Library, skill: Named, { pinned, archivedAt }: Origin): boolean {
  const pin = statSync(pinFile(library, skill), { throwIfNoEntry: false });
  return pinned === undefined && pin !== undefined && pin.mtimeMs <= archivedAt;
}

/** A pin that is there is made anew, since its age says whose it is. */
export async function setPin(library: Library, skill: Named, pinned: boolean, apply: Apply): Promise<void> {
  const file = pinFile(library, skill);
  if (existsSync(file)) await apply(await removalOf(file));
  if (pinned) await apply(writeStep(file, undefined, ''));
}

/** Call it after a skill has left a name and before one takes it, so that no skill inherits another's pin. */
export async function dropUnusedPin(library: Library, place: Named, apply: Apply): Promise<void> {
  if (!existsSync(pinFile(library, place))) return;
  const isUsed = (await listSkills(library)).some(({ scope, name }) => scope === place.scope && name === place.name);
  if (!isUsed) await setPin(library, place, false, apply);
}

function pinFile(library: Library, { scope, name }: Named): string {
  return statePath(library, scope, 'pins', name);
}
