import { clip, plural } from '../ledger/text';
import { type ArchivedSkill, listArchived } from './archive';
import { listProposals, type Proposal } from './inbox';
import { listSkills, type Skill } from './library';
import { missingIn, packageScripts } from './missing';
import { isPinned } from './pins';
import type { Library } from './places';
import { nearDuplicates } from './similar';
import { type Loads, loadUsage } from './usage';

/** The library as the Skills view and `distill skills list` show it. */
export interface Overview {
  inbox: Proposal[];
  distilled: ListedSkill[];
  other: ListedSkill[];
  archived: ArchivedSkill[];
}

export interface ListedSkill extends Skill {
  pinned: boolean;
  loads: Loads;
  flags: Flag[];
}

export interface Flag {
  kind: 'invalid' | 'stale' | 'duplicate' | 'missing';
  detail: string;
}

const DAY = 86_400_000;

export async function overviewOf(library: Library, now = Date.now()): Promise<Overview> {
  const { project, settings } = library;
  const skills = await listSkills(library);
  const loadsOf = await loadUsage(library);
  const scripts = packageScripts(project.root);
  const twins = nearDuplicates(skills);
  const listed: ListedSkill[] = [];
  for (const skill of skills) {
    const [pinned, loads, twin] = [await isPinned(library, skill), loadsOf(skill), twins.get(skill)];
    const flags: Flag[] = skill.problems.map((detail) => ({ kind: 'invalid', detail }));
    const idleDays = Math.floor((now - Math.max(loads.lastAt ?? 0, skill.modifiedAt)) / DAY);
    if (!pinned && skill.modifiedAt > 0 && idleDays >= settings['skills.staleDays']) {
      flags.push({ kind: 'stale', detail: `It has not been loaded or changed for ${plural(idleDays, 'day')}.` });
    }
    if (twin) {
      const other = twin.scope === skill.scope && twin.name === skill.name ? twin.folder : `${twin.scope}:${twin.name}`;
      flags.push({ kind: 'duplicate', detail: `It is much like ${other}.` });
    }
    const missing = missingIn(skill, project.root, scripts);
    if (missing.length > 0) {
      flags.push({ kind: 'missing', detail: `It names what is not there: ${clip(missing.join(', '), 300)}.` });
    }
    listed.push({ ...skill, pinned, loads, flags });
  }
  return {
    inbox: await listProposals(library),
    distilled: listed.filter(({ isOurs }) => isOurs),
    other: listed.filter(({ isOurs }) => !isOurs),
    archived: await listArchived(library),
  };
}

/** One line on where a skill is, how it is used and what is wrong with it. */
export function summaryOf({ scope, pinned, loads, flags }: ListedSkill): string {
  const last = loads.lastAt ? `, last ${new Date(loads.lastAt).toISOString().slice(0, 10)}` : '';
  const use = loads.count === 0 ? 'no load seen' : `${plural(loads.count, 'load')}${last}`;
  // Beside a skill's name, "missing" would say that the skill is.
  const marks = flags.map(({ kind }) => (kind === 'missing' ? 'broken reference' : kind));
  return [...new Set(marks), scope, ...(pinned ? ['pinned'] : []), use].join(' · ');
}
