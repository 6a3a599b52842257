import { existsSync } from 'node:fs';
import type { Apply } from './changes';
import { listSkills, type Skill } from './library';
import { type Library, statePath } from './places';
import { removalOf, writeStep } from './steps';

/** A pin is kept by name, so that it holds in every worktree. */
type Named = Pick<Skill, 'scope' | 'name'>;

export function isPinned(library: Library, skill: Named): boolean {
  return existsSync(pinFile(library, skill));
}

export async function setPin(library: Library, skill: Named, pinned: boolean, apply: Apply): Promise<void> {
  if (isPinned(library, skill) === pinned) return;
  const file = pinFile(library, skill);
  await apply(pinned ? writeStep(file, undefined, '') : await removalOf(file));
}

/** Call it after a skill has left a name and before one takes it, so that no skill inherits another's pin. */
export async function dropUnusedPin(library: Library, place: Named, apply: Apply): Promise<void> {
  if (!isPinned(library, place)) return;
  const isUsed = (await listSkills(library)).some(({ scope, name }) => scope === place.scope && name === place.name);
  await setPin(library, place, isUsed, apply);
}

function pinFile(library: Library, { scope, name }: Named): string {
  return statePath(library, scope, 'pins', name);
}
