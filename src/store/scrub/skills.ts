import { change, withLibraryLock, type Change } from '../../skills/changes';
import { listProposals, proposalFile, type Proposal } from '../../skills/inbox';
import { listSkills } from '../../skills/library';
import { isPinned } from '../../skills/pins';
import type { Library } from '../../skills/places';
import { isWrittenByUs, noteWrittenByUs, rewriteSkill } from '../../skills/write';
import { writePrivate } from '../files';
import { sealed } from '../sealed';
import { scrubbedData } from './ledgers';
import type { Scope } from './scope';
import { scrubbed } from './text';

/** A skill that held a secret. Without `change` it is a person's to edit, and still holds it. */
export interface ScrubbedSkill {
  file: string;
  change?: Change;
}

/** Takes the secrets out of the proposals that cite the scope's sessions, and out of the skills that came of them. */
export async function scrubSkills({ sessions, known }: Scope, library: Library): Promise<ScrubbedSkill[]> {
  const accepted = new Set<string>();
  const isInScope = ({ evidence }: Proposal): boolean => evidence.some(({ session }) => sessions.has(session));
  await withLibraryLock(library, async () => {
    for (const tray of ['inbox', 'accepted', 'rejected'] as const) {
      for (const proposal of (await listProposals(library, tray)).filter(isInScope)) {
        if (tray === 'accepted') accepted.add(proposal.name);
        const json = scrubbedData(proposal, known, new Map());
        if (json && json !== JSON.stringify(proposal))
          await writePrivate(proposalFile(library, proposal, tray), sealed(JSON.parse(json) as object));
      }
    }
  });
  const found: ScrubbedSkill[] = [];
  for (const skill of accepted.size > 0 ? await listSkills(library) : []) {
    const text = skill.isOurs && accepted.has(skill.name) ? scrubbed(skill.text, known) : skill.text;
    if (text === skill.text) continue;
    if (!isWrittenByUs(library, skill.text) || (await isPinned(library, skill))) {
      found.push({ file: skill.file });
      continue;
    }
    const made = await change(library, async (apply) => {
      await rewriteSkill(library, skill, (onDisk) => scrubbed(onDisk, known), apply);
      await noteWrittenByUs(library, text);
      return `Took a secret out of ${skill.name}`;
    });
    found.push({ file: skill.file, change: made });
  }
  return found;
}
