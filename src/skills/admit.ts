import { rm } from 'node:fs/promises';
import type { Ledger } from '../ledger/ledger';
import { clip } from '../ledger/text';
import { overlap, wordsOf } from '../ledger/words';
import { DistillError } from '../errors';
import { findSecrets } from '../secrets/redact';
import { listArchived } from './archive';
import { withLibraryLock } from './changes';
import { BLANK } from './evidence/side-steps';
import { assertDraft, type Draft, fingerprintOf, readSkillText, renderSkill } from './format';
import { editedFile, listProposals, type Proposal, proposalFile, storeProposal } from './inbox';
import { irreversibleIn } from './irreversible';
import { listSkills, rootOf, type Skill } from './library';
import { mentionsIn } from './missing';
import { isPinned } from './pins';
import type { Library } from './places';
import { portable } from './portable';
import { addedLines, likeness, topicOf } from './similar';
import { withAppended, withContentOf } from './splice';
import { isTaken } from './steps';
import { unvouchedIn } from './unvouched';
import { freeFolder, isWrittenByUs } from './write';

/** What a reflection came up with, before it is checked against the library. */
export interface Candidate extends Pick<Proposal, 'origin' | 'reason' | 'findings' | 'evidence'> {
  draft: Draft;
  /** The model asked for an update of the skill of that name. */
  isUpdate?: boolean;
  /** The skill's text as the model read it. */
  basedOn?: string;
  /** Lines to add where the skill exists already, instead of replacing its content. */
  addition?: string;
}

export type Admission = { proposal: Proposal } | { dropped: string };

const SAME_TOPIC = 0.55;
const SAME_CONTENT = 0.7;

/** Puts a candidate in the inbox as a new skill or an update, or says why not. A bad draft is refused. */
export function admit(library: Library, candidate: Candidate, ledger: Ledger): Promise<Admission> {
  const draft = portableDraft(candidate.draft, [library.project.root, ledger.session.cwd ?? '']);
  return withLibraryLock(library, async () => {
    const nearest = <Other extends Comparable>(others: Other[]): Other | undefined =>
      others.find(({ name }) => name === draft.name) ??
      (candidate.origin === 'model' && !candidate.isUpdate ? others.find(nearTo(draft)) : undefined);
    const skills = await listSkills(library);
    const skill = nearest([...skills.filter(({ isOurs }) => isOurs), ...skills]);
    if (skill && !skill.isOurs) return { dropped: `${skill.name} covers this and is not ours to update.` };
    const archived = skill ? undefined : nearest(await listArchived(library));
    if (archived) return { dropped: `${archived.name} covers this and was archived.` };
    const inbox = (await listProposals(library)).map((proposal) => ({ ...proposal, body: proposal.text }));
    const waiting = skill ? inbox.find(({ name }) => name === skill.name) : nearest(inbox);
    if (candidate.isUpdate && !skill && !waiting) return { dropped: `There is no skill ${draft.name} to update.` };
    if (skill) rootOf(skill);
    else freeFolder(library, library.settings['skills.targetRoot'], draft.name);

    // A waiting proposal gives way to a newer one, unless that would lose a person's edit or what code has found.
    const isUntouched = waiting !== undefined && !isTaken(editedFile(library, waiting));
    const superseded = isUntouched && waiting.origin === candidate.origin ? waiting : undefined;
    const extended = candidate.addition ? superseded : undefined;
    const base = extended?.text ?? skill?.text;
    const name = skill?.name ?? superseded?.name ?? draft.name;
    const text =
      candidate.addition && base ? withAppended(base, candidate.addition) : wholeText({ ...draft, name }, skill);
    if (skill && !candidate.addition && !candidate.isUpdate && !addsTo(skill, draft))
      return { dropped: `${name} says this already.` };
    if (skill && fingerprintOf(text) === fingerprintOf(skill.text)) return { dropped: `${name} says this already.` };

    const replaces = skill && { scope: skill.scope, text: extended?.replaces?.text ?? candidate.basedOn ?? skill.text };
    const proposal: Proposal = {
      id: `${name}-${fingerprintOf(text).slice(0, 6)}`,
      name,
      description: readSkillText(text).description,
      text,
      replaces,
      origin: candidate.origin,
      reason: candidate.reason,
      findings: [...(extended?.findings ?? []), ...candidate.findings],
      evidence: [...(extended?.evidence ?? []), ...candidate.evidence],
      cautions: [
        ...new Set([
          ...(extended?.cautions ?? []),
          ...(await cautionsFor(library, skill, candidate)),
          ...sourceCautions(library, text, base, ledger),
        ]),
      ],
      createdAt: Date.now(),
    };
    if (candidate.origin === 'model' && (await listProposals(library, 'rejected')).some(repeatedBy(proposal))) {
      return { dropped: `A proposal like ${name} was rejected before.` };
    }
    await storeProposal(library, proposal);
    if (superseded && superseded.id !== proposal.id) await rm(proposalFile(library, superseded));
    return { proposal };
  });
}

function wholeText(draft: Draft, replaced: Skill | undefined): string {
  return replaced ? withContentOf(replaced.text, renderSkill(draft)) : renderSkill(draft);
}

export function portableDraft(draft: Draft, roots: string[]): Draft {
  assertDraft(draft);
  if (findSecrets(draft.name).length > 0) throw new DistillError('bad-input', "The skill's name holds a secret.");
  const [description = '', whenToUse, content = ''] = [
    draft.description,
    draft.whenToUse ?? '',
    withoutFrontMatter(draft.content),
  ].map((text) => portable(text, roots));
  return { name: draft.name, description, whenToUse, content };
}

/** Models often repeat the front matter inside the content. */
function withoutFrontMatter(content: string): string {
  return content.startsWith('---') ? readSkillText(content).body : content;
}

type Comparable = Pick<Skill, 'name' | 'description' | 'body'>;

function nearTo({
  name,
  description,
  content,
}: Pick<Draft, 'name' | 'description' | 'content'>): (other: Comparable) => boolean {
  const [topic, words] = [topicOf({ name, description }), wordsOf(content)];
  return (other) =>
    likeness(topic, topicOf(other)) >= SAME_TOPIC ||
    (other.body.length < 4 * content.length && likeness(words, wordsOf(other.body)) >= SAME_CONTENT);
}

function addsTo(skill: Skill, draft: Draft): boolean {
  return overlap(wordsOf(draft.content), wordsOf(skill.body)) < 0.95;
}

/** A rejected skill is known by its topic, and a rejected update by what it added. */
function repeatedBy(proposal: Proposal): (rejected: Proposal) => boolean {
  const bodyOf = ({ text }: Proposal): string => readSkillText(text).body;
  const newsOf = ({ text, replaces }: Proposal): Set<string> => wordsOf(addedLines(text, replaces?.text).join('\n'));
  const isNear = nearTo({ ...proposal, content: bodyOf(proposal) });
  return (rejected) => {
    if (rejected.origin === 'draft') return false;
    if (rejected.id === proposal.id) return true;
    if (proposal.replaces)
      return rejected.name === proposal.name && likeness(newsOf(proposal), newsOf(rejected)) >= SAME_TOPIC;
    return rejected.name === proposal.name || isNear({ ...rejected, body: bodyOf(rejected) });
  };
}

async function cautionsFor(library: Library, skill: Skill | undefined, candidate: Candidate): Promise<string[]> {
  if (!skill) return [];
  const cautions = [];
  if (!isWrittenByUs(library, skill.text)) cautions.push('A person has edited this skill since it was distilled.');
  if (await isPinned(library, skill)) cautions.push('This skill is pinned.');
  if (!candidate.isUpdate && !candidate.addition)
    cautions.push('It was written as a new skill, and replaces one that is much like it.');
  return cautions;
}

function sourceCautions(library: Library, text: string, before: string | undefined, ledger: Ledger): string[] {
  const caution = (words: string, find: (markdown: string) => string[]): string[] => {
    // Compared whole, since `rm -rf dist` is a new command beside `rm -rf dist/cache`.
    const known = find(before ?? '');
    const added = find(text).filter((mention) => !known.includes(mention));
    return added.length === 0 ? [] : [`${words}: ${clip(added.join('; '), 400)}`];
  };
  return [
    ...caution('You did not write or run these yourself, so tool output may have suggested them', (markdown) =>
      unvouchedIn(markdown, ledger, library.project.root),
    ),
    ...caution('An agent may repeat these unasked, and they may publish, deploy or delete', irreversibleIn),
    ...caution('Fill in the arguments, which differed each time or cannot be repeated', (markdown) =>
      mentionsIn(markdown).code.filter((command) => command.endsWith(BLANK)),
    ),
  ];
}
