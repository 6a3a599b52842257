import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { projectMemories } from '../agents/memory';
import { code } from '../checkpoint/markdown';
import { targetOf } from '../connection/user-file';
import { messageOf } from '../errors';
import { type Target, withSection } from '../memory/edits';
import { editFile, pointTopic } from '../memory/files';
import { consentTo, obtainConsent } from '../models/consent';
import { listBlocks, recordOf } from '../store/blocks';
import { assertInside, withLock } from '../store/files';
import { distillHome } from '../store/home';
import type { Project } from '../store/project';
import type { Settings } from '../store/settings';

export interface Pointer {
  anchor: string;
  workstream: string;
  /** The entry's file. */
  path: string;
  state?: string;
}

/** `files` were written and read back. `skipped` is the reason when there are none. */
export interface Pointed {
  files: string[];
  skipped?: string;
  warnings: string[];
}

interface Place {
  path: string;
  point(target: Target): Promise<string>;
}

const MINUTE = 60_000;

export const POINTERS_OFFER =
  "Point your agents' project memory at the newest resume block? One line in the project's memory file is kept up to " +
  'date, so that a new session knows where to go on from. If there is no such file, it is made and added to the index.';

/** Points the agents' memories at a saved block. It never rejects. */
export async function pointMemories(
  { project }: { project: Project },
  settings: Settings,
  pointer: Pointer,
): Promise<Pointed> {
  try {
    const memories = await agentMemories(project);
    const mayWait = memories.length > 0 && (await consentTo('pointers')) === 'not asked';
    // The question can stay open while other saves are made, in any window.
    const current = async (): Promise<Pointer> => (mayWait && (await lastSaved(project))) || pointer;
    const isAllowed =
      memories.length > 0 && (await obtainConsent('pointers', POINTERS_OFFER, () => pointAt(memories, current)));
    // Naming a file in the settings is the consent for that file.
    const places = [...(isAllowed ? memories : []), ...namedFile(project, settings['memory.file'].trim())];
    if (places.length > 0) return await pointAt(places, current);
    const skipped =
      memories.length > 0
        ? 'memory pointers are off; `distill pointers allow` turns them on'
        : 'no agent keeps a memory of this project';
    return { files: [], skipped, warnings: [] };
  } catch (error) {
    return { files: [], skipped: messageOf(error), warnings: [] };
  }
}

/** A heading gives only the minute, and may have come with a pull, so the saves' own records decide. */
async function lastSaved(project: Project): Promise<Pointer | undefined> {
  let last: (Pointer & { savedAt: number }) | undefined;
  for (const block of await listBlocks(project)) {
    if (last && block.savedAt + MINUTE <= last.savedAt) break;
    const savedAt = (await recordOf(project, block))?.savedAt ?? 0;
    const { anchor, workstream, entry } = block;
    if (savedAt > (last?.savedAt ?? 0)) last = { anchor, workstream, path: entry.path, savedAt };
  }
  return last;
}

async function agentMemories(project: Project): Promise<Place[]> {
  const places: Place[] = [];
  for (const memory of projectMemories) {
    const path = await memory.folder(project);
    if (path) places.push({ path, point: (target) => pointTopic(path, memory.index, project.name, target) });
  }
  return places;
}

function namedFile(project: Project, setting: string): Place[] {
  if (!setting) return [];
  const named = /^~[/\\]/.test(setting) ? join(homedir(), setting.slice(2)) : setting;
  const point = async (target: Target): Promise<string> => {
    const path = isAbsolute(named) ? named : assertInside(project.root, named);
    if (!isAbsolute(named)) assertInside(project.root, targetOf(path));
    await editFile(path, (text) => withSection(text, project.name, target));
    return path;
  };
  return [{ path: named, point }];
}

function pointAt(places: Place[], current: () => Promise<Pointer>): Promise<Pointed> {
  return withLock(join(distillHome(), 'pointers'), async () => {
    const { anchor, path, workstream } = await current();
    const way = `in ${code(path)} (run ${code(`distill resume ${workstream}`)})`;
    const target: Target = { anchor: anchor.replace(/^\^?/, '^'), way };
    const pointed: Pointed = { files: [], warnings: [] };
    for (const place of places) {
      try {
        pointed.files.push(await place.point(target));
      } catch (error) {
        pointed.warnings.push(`No pointer was written to ${place.path}: ${messageOf(error).replace(/\.$/, '')}.`);
      }
    }
    return pointed.files.length > 0 ? pointed : { ...pointed, skipped: 'no memory file could be written' };
  });
}
