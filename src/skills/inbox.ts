import { join } from 'node:path';
import { applyPatch, structuredPatch } from 'diff';
import { DistillError } from '../errors';
import type { Source } from '../ledger/ledger';
import { namesIn, writePrivate } from '../store/files';
import { readSealed, sealed } from '../store/sealed';
import { namesOf } from './archive';
import { type Apply, type Change, change, withLibraryLock } from './changes';
import { fingerprintOf, LONGEST_CONTENT, readSkillText } from './format';
import { listSkills, readSkillFile, type Skill } from './library';
import { dropUnusedPin } from './pins';
import { type Library, type SkillScope, statePath } from './places';
import { assertPortable } from './portable';
import { withMark } from './splice';
import { isTaken, removalOf, writeStep } from './steps';
import { freeFolder, linkSkill, noteWrittenByUs, rewriteSkill } from './write';

export interface Proposal {
  /** Changes with what is proposed, so that nobody accepts a version that they have not seen. */
  id: string;
  name: string;
  description: string;
  /** The whole SKILL.md. */
  text: string;
  /** Present for an update. `text` is the skill as it was when proposed or last reviewed. */
  replaces?: { scope: SkillScope; text: string };
  origin: 'model' | 'rules' | 'routine' | 'fix' | 'draft';
  /** Why it is proposed, as a sentence. */
  reason: string;
  /** The rules or commands that code found, by which it knows them again. */
  findings: string[];
  evidence: Evidence[];
  /** Why it needs a person even with `autoApply`, as sentences. */
  cautions: string[];
  createdAt: number;
}

export interface Evidence {
  agent: string;
  session: string;
  line: number;
  by: 'user' | 'agent' | 'command';
  quote: string;
  /** Absent for a transcript's record. */
  origin?: Source['origin'];
}

export type Tray = 'inbox' | 'accepted' | 'rejected';

const UNDOES_EDIT =
  'The skill was edited after this was proposed. See in the diff whether accepting takes that edit out.';

export async function listProposals(library: Library, tray: Tray = 'inbox'): Promise<Proposal[]> {
  const folder = statePath(library, 'project', tray);
  const proposals: Proposal[] = [];
  for (const name of await namesIn(folder)) {
    const proposal = name.endsWith('.json') ? await readSealed<Proposal>(join(folder, name)) : undefined;
    if (proposal) proposals.push(proposal);
  }
  return proposals;
}

export function storeProposal(library: Library, proposal: Proposal): Promise<void> {
  return writePrivate(proposalFile(library, proposal), sealed(proposal));
}

/** What a person is about to look at. An update is compared with the skill as it is now, which counts as a review. */
export function reviewProposal(library: Library, wanted: string): Promise<Proposal> {
  return withLibraryLock(library, async () => {
    const proposal = pickProposal(await listProposals(library), wanted);
    const skill = targetOf(proposal, await listSkills(library));
    if (skill && proposal.replaces?.text !== skill.text) {
      takeInEdit(library, proposal, skill);
      proposal.replaces = { scope: skill.scope, text: skill.text };
      await storeProposal(library, proposal);
    }
    return { ...proposal, text: (await readSkillFile(editedFile(library, proposal))) ?? proposal.text };
  });
}

/** Makes the proposal's changes to the skill as a person has since edited it, or else warns that it would undo the edit. */
function takeInEdit(library: Library, proposal: Proposal, skill: Skill): void {
  const before = proposal.replaces?.text ?? '';
  if (fingerprintOf(before) === fingerprintOf(skill.text)) return;
  const patch = structuredPatch('', '', before, proposal.text, '', '', { context: 1 });
  const both = !isTaken(editedFile(library, proposal)) && applyPatch(skill.text, patch);
  if (both) proposal.text = both;
  else proposal.cautions = [...new Set([...proposal.cautions, UNDOES_EDIT])];
}

/** A file in which a person can edit the proposal. Accepting takes the text from there. It shows no diff, so it is no review. */
export async function editableCopy(library: Library, wanted: string): Promise<string> {
  const proposal = pickProposal(await listProposals(library), wanted);
  const file = editedFile(library, proposal);
  if (!isTaken(file)) await writePrivate(file, proposal.text);
  return file;
}

/** `edited` stands in for the proposal's text. */
export function acceptProposals(library: Library, wanted: string[], edited?: string): Promise<Change> {
  return change(library, async (apply) => {
    const written = [];
    for (const proposal of pickProposals(await listProposals(library), wanted)) {
      const text = edited ?? (await readSkillFile(editedFile(library, proposal))) ?? proposal.text;
      written.push({ name: await writeProposal(library, proposal, text, apply) });
      await file(library, proposal, 'accepted', apply);
    }
    return `Accepted ${namesOf(written)}`;
  });
}

export function rejectProposals(library: Library, wanted: string[]): Promise<Change> {
  return change(library, async (apply) => {
    const proposals = pickProposals(await listProposals(library), wanted);
    for (const proposal of proposals) await file(library, proposal, 'rejected', apply);
    return `Rejected ${namesOf(proposals)}`;
  });
}

async function writeProposal(library: Library, proposal: Proposal, given: string, apply: Apply): Promise<string> {
  const { replaces } = proposal;
  if (given.length > 2 * LONGEST_CONTENT) throw new DistillError('too-large', 'The skill is over 64,000 characters.');
  const { name = '', problems } = readSkillText(given, replaces && proposal.name);
  const [problem] = problems.filter((found) => !replaces || !readSkillText(replaces.text).problems.includes(found));
  if (problem) throw new DistillError('bad-input', `${proposal.name} is not a valid skill: ${problem}`);
  assertPortable(given, [library.project.root], replaces?.text);
  const text = withMark(given);
  const skills = await listSkills(library);
  if (replaces) {
    await rewriteSkill(library, unchangedTarget(proposal, skills), () => text, apply);
  } else {
    const scope = library.settings['skills.targetRoot'];
    const folder = freeFolder(library, scope, name);
    const namesake = skills.find((skill) => skill.name === name);
    if (namesake) throw new DistillError('conflict', `${namesake.folder} has that name already.`);
    await dropUnusedPin(library, { scope, name }, apply);
    await apply(writeStep(join(folder, 'SKILL.md'), undefined, text));
    await linkSkill(
      library,
      { scope, folder },
      proposal.evidence.map(({ agent }) => agent),
      apply,
    );
  }
  if (given === proposal.text) await noteWrittenByUs(library, text);
  return replaces ? proposal.name : name;
}

function unchangedTarget(proposal: Proposal, skills: Skill[]): Skill {
  const { name, replaces } = proposal;
  const skill = targetOf(proposal, skills);
  if (!skill) throw new DistillError('conflict', `${name} is gone or no longer has our mark, so it is not updated.`);
  if (fingerprintOf(skill.text) === fingerprintOf(replaces?.text ?? '')) return skill;
  throw new DistillError('conflict', `${name} was edited after this proposal was made; look at the proposal again.`);
}

function targetOf({ name, replaces }: Proposal, skills: Skill[]): Skill | undefined {
  const named = replaces ? skills.filter((skill) => skill.name === name && skill.isOurs) : [];
  return named.find(({ scope }) => scope === replaces?.scope) ?? named[0];
}

async function file(library: Library, proposal: Proposal, tray: Tray, apply: Apply): Promise<void> {
  const to = proposalFile(library, proposal, tray);
  await apply(await removalOf(to), { kind: 'move', from: proposalFile(library, proposal), to });
  await apply(await removalOf(editedFile(library, proposal)));
}

function pickProposals(proposals: Proposal[], wanted: string[]): Proposal[] {
  return [...new Set(wanted.map((name) => pickProposal(proposals, name)))];
}

function pickProposal(proposals: Proposal[], wanted: string): Proposal {
  const [proposal, ...others] = proposals.filter(({ id, name }) => wanted === id || wanted === name);
  if (!proposal) throw new DistillError('not-found', `There is no proposal "${wanted}" in the inbox.`);
  if (others.length === 0) return proposal;
  const ids = [proposal, ...others].map(({ id }) => id).join(', ');
  throw new DistillError('conflict', `More than one proposal is named "${wanted}"; give its id: ${ids}.`);
}

export function proposalFile(library: Library, { id }: Proposal, tray: Tray = 'inbox'): string {
  return statePath(library, 'project', tray, `${id}.json`);
}

export function editedFile(library: Library, { id, name }: Proposal): string {
  return statePath(library, 'project', 'edits', id, name, 'SKILL.md');
}
