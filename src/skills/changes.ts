import { rm } from 'node:fs/promises';
import { DistillError } from '../errors';
import { namesIn, withLock, writePrivate } from '../store/files';
import { readSealed, sealed } from '../store/sealed';
import { type Library, statePath } from './places';
import { inverseOf, perform, type Step } from './steps';

/** One action on the library, with what it takes to undo it. */
export interface Change {
  id: number;
  title: string;
  time: number;
  steps: Step[];
}

export type Apply = (...steps: Step[]) => Promise<void>;

const KEPT_CHANGES = 200;

/** Runs `work`, which returns the change's title. If it fails, the steps already taken are taken back. */
export function change(library: Library, work: (apply: Apply) => Promise<string>): Promise<Change> {
  return withLibraryLock(library, () =>
    allOrNothing(async (apply, steps) => {
      const title = await work(apply);
      return record(library, title, steps);
    }),
  );
}

/** Lets a change that someone else has made, such as a save in the editor, be undone like ours. */
export function noteChange(library: Library, title: string, step: Step): Promise<Change> {
  return withLibraryLock(library, () => record(library, title, [step]));
}

async function record(library: Library, title: string, steps: Step[]): Promise<Change> {
  const ids = await changeIds(library);
  const made = { id: (ids[0] ?? 0) + 1, title, time: Date.now(), steps };
  if (steps.length === 0) return made;
  await writePrivate(changeFile(library, made.id), sealed(made));
  for (const id of ids.slice(KEPT_CHANGES - 1)) await rm(changeFile(library, id));
  return made;
}

/** Takes back one change, by default the last. It refuses where that would overwrite later work. */
export function undo(library: Library, id?: number): Promise<Change> {
  return withLibraryLock(library, async () => {
    const file = changeFile(library, id ?? (await changeIds(library))[0] ?? 0);
    const made = await readSealed<Change>(file);
    if (!made) throw new DistillError('not-found', id ? `There is no change ${id}.` : 'There is nothing to undo.');
    await allOrNothing((apply) => apply(...made.steps.toReversed().map(inverseOf)));
    await rm(file);
    return made;
  });
}

/** The newest first. */
export async function listChanges(library: Library): Promise<Omit<Change, 'steps'>[]> {
  const changes = [];
  for (const id of await changeIds(library)) {
    const made = await readSealed<Change>(changeFile(library, id));
    if (made) changes.push({ id, title: made.title, time: made.time });
  }
  return changes;
}

/** One lock for all projects, because they share the user's skills. */
export function withLibraryLock<Value>(library: Library, work: () => Promise<Value>): Promise<Value> {
  return withLock(statePath(library, 'user', 'library'), work);
}

async function allOrNothing<Value>(work: (apply: Apply, taken: Step[]) => Promise<Value>): Promise<Value> {
  const taken: Step[] = [];
  const apply: Apply = async (...steps) => {
    for (const step of steps) {
      await perform(step);
      taken.push(step);
    }
  };
  try {
    return await work(apply, taken);
  } catch (error) {
    for (const step of taken.toReversed()) await perform(inverseOf(step));
    throw error;
  }
}

async function changeIds(library: Library): Promise<number[]> {
  const names = await namesIn(statePath(library, 'project', 'changes'));
  const ids = names.filter((name) => /^\d+\.json$/.test(name)).map((name) => Number.parseInt(name));
  return ids.sort((one, other) => other - one);
}

function changeFile(library: Library, id: number): string {
  return statePath(library, 'project', 'changes', `${id}.json`);
}
