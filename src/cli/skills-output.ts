import { createTwoFilesPatch } from 'diff';
import { clip, oneLine } from '../ledger/text';
import { redact } from '../secrets/redact';
import { listArchived } from '../skills/archive';
import { explanationOf } from '../skills/explain';
import { listProposals, reviewProposal } from '../skills/inbox';
import { listSkills, pickSkill } from '../skills/library';
import { type ListedSkill, overviewOf, summaryOf } from '../skills/overview';
import type { Library } from '../skills/places';
import type { Result } from './command';
import { printable } from './printable';

type Named = Pick<ListedSkill, 'name' | 'scope' | 'folder'>;

export async function listing(library: Library): Promise<Result> {
  const { inbox, distilled, other, archived } = await overviewOf(library);
  const entry = (name: string, summary: string, details: string[]): string =>
    [`  ${oneLine(name)}  (${summary})`, ...details.filter(Boolean).map((line) => `      ${oneLine(line)}`)].join('\n');
  const folderIfNeeded = (skill: Named, all: Named[]): string =>
    all.some((it) => it !== skill && it.name === skill.name && it.scope === skill.scope) ? skill.folder : '';
  const skillEntry = (skill: ListedSkill): string =>
    entry(skill.name, summaryOf(skill), [
      folderIfNeeded(skill, [...distilled, ...other]),
      clip(redact(skill.description), 110),
      ...skill.flags.map(({ kind, detail }) => `${kind}: ${detail}`),
    ]);
  const groups = {
    Inbox: inbox.map(({ name, id, replaces, reason, cautions }) =>
      entry(name, `${replaces ? 'update' : 'new'} · ${id}`, [reason, ...cautions]),
    ),
    Distilled: distilled.map(skillEntry),
    Other: other.map(skillEntry),
    Archived: archived.map((skill) =>
      entry(skill.name, `${skill.scope} · ${new Date(skill.origin.archivedAt).toISOString().slice(0, 16)}Z`, [
        folderIfNeeded(skill, archived),
      ]),
    ),
  };
  const sections = Object.entries(groups)
    .filter(([, entries]) => entries.length > 0)
    .map(([title, entries]) => [`${title} (${entries.length})`, ...entries].join('\n'));
  const brief = ({ name, scope, folder, description, pinned, loads, flags }: ListedSkill): object => ({
    name,
    scope,
    folder,
    description: redact(description),
    pinned,
    loads,
    flags: flags.map(({ kind, detail }) => ({ kind, detail: redact(detail) })),
  });
  return {
    text: printable(sections.join('\n\n')) || 'There are no skills yet. "distill reflect" looks for one in a session.',
    json: {
      inbox,
      distilled: distilled.map(brief),
      other: other.map(brief),
      archived: archived.map(({ name, scope, folder, origin }) => ({
        name,
        scope,
        folder,
        archivedAt: origin.archivedAt,
      })),
    },
  };
}

/** A proposal comes before a skill of the same name, and a skill before an archived one. */
export async function shown(library: Library, wanted: string): Promise<Result> {
  if ((await listProposals(library)).some(({ id, name }) => wanted === id || wanted === name)) {
    const proposal = await reviewProposal(library, wanted);
    const file = `${proposal.name}/SKILL.md`;
    const diff = createTwoFilesPatch(
      proposal.replaces ? file : '/dev/null',
      file,
      proposal.replaces?.text ?? '',
      proposal.text,
    );
    return { text: printable(`${explanationOf(proposal)}\n\n${diff}`), json: proposal };
  }
  const skills = await listSkills(library);
  const archived = (await listArchived(library)).filter(({ name }) => !skills.some((skill) => skill.name === name));
  const { name, scope, file, text, problems } = pickSkill([...skills, ...archived], wanted, 'skill or proposal');
  return {
    text: printable([file, ...problems.map((problem) => `invalid: ${problem}`), '', text].join('\n')),
    json: { name, scope, file, problems, text: redact(text) },
  };
}
