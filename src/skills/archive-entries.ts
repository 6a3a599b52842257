import { namesIn } from '../store/files';
import { readSealed } from '../store/sealed';
import { type Library, type Root, type SkillScope, statePath } from './places';
import { isTaken } from './steps';

export interface Origin {
  root: Root;
  folder: string;
  fileName: string;
  links: string[];
  archivedAt: number;
  /** Absent where a release up to 0.4.0 archived it, and left its pin in place. */
  pinned?: boolean;
}

/** The archived skills whose names begin with `prefix`: where each is now, and where it came from. */
export async function archiveEntries(
  library: Library,
  scope: SkillScope,
  prefix = '',
): Promise<{ folder: string; origin: Origin }[]> {
  const entries = [];
  for (const entry of (await namesIn(statePath(library, scope, 'archive'))).filter((name) => name.startsWith(prefix))) {
    const origin = await readSealed<Origin>(statePath(library, scope, 'archive', entry, 'origin.json'));
    const folder = statePath(library, scope, 'archive', entry, 'skill');
    if (origin && isTaken(folder)) entries.push({ folder, origin });
  }
  return entries;
}
