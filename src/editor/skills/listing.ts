import { redact } from '../../secrets/redact';
import type { ArchivedSkill } from '../../skills/archive';
import type { Proposal } from '../../skills/inbox';
import { type ListedSkill, type Overview, overviewOf, summaryOf } from '../../skills/overview';
import type { Library } from '../../skills/places';
import type { Listed } from '../listed';
import { plainText } from '../plain-text';

/** `name` is a proposal's id or a skill's folder, which are never ambiguous. */
export interface ListedInLibrary extends Listed {
  id: string;
  name: string;
  kind: 'proposal' | 'skill' | 'archived';
}

export async function listLibrary(library: Library): Promise<Record<keyof Overview, ListedInLibrary[]>> {
  const { inbox, distilled, other, archived } = await overviewOf(library);
  return {
    inbox: inbox.map((proposal) => listedProposal(proposal, library)),
    distilled: distilled.map(listedSkill),
    other: other.map(listedSkill),
    archived: archived.map(listedArchived),
  };
}

function listedProposal(
  { id, name, description, replaces, reason, cautions }: Proposal,
  library: Library,
): ListedInLibrary {
  return {
    kind: 'proposal',
    name: id,
    id: `${library.project.folder}:${id}`,
    label: name,
    description: `${replaces ? 'update' : 'new'} · ${plainText(reason)}`,
    tooltip: [description, reason, ...cautions].join('\n\n'),
    icon: replaces ? 'diff-modified' : 'diff-added',
    contextValue: 'proposal',
  };
}

function listedSkill(skill: ListedSkill): ListedInLibrary {
  const { name, folder, description, flags, pinned, isOurs } = skill;
  const notes = [description, ...flags.map(({ detail }) => detail)].map((text) => plainText(redact(text), 600));
  return {
    kind: 'skill',
    name: folder,
    id: folder,
    label: plainText(name),
    description: summaryOf(skill),
    tooltip: [...notes, folder].filter(Boolean).join('\n\n'),
    icon: flags.length > 0 ? 'warning' : pinned ? 'pinned' : 'book',
    needsAttention: flags.length > 0,
    contextValue: `skill ${isOurs ? 'distilled' : 'other'} ${pinned ? 'pinned' : 'loose'}`,
  };
}

function listedArchived({ name, scope, folder, origin }: ArchivedSkill): ListedInLibrary {
  return {
    kind: 'archived',
    name: folder,
    id: folder,
    label: plainText(name),
    description: `${scope} · archived ${new Date(origin.archivedAt).toISOString().slice(0, 10)}`,
    tooltip: `It was in ${origin.folder}`,
    icon: 'archive',
    contextValue: 'archived',
  };
}
