import { execFile, type ExecFileException } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { promisify } from 'node:util';
import { DistillError } from '../../errors';
import { listArchived } from '../../skills/archive';
import { noteChange } from '../../skills/changes';
import { readCursor } from '../../skills/cursor';
import { draftFromSession } from '../../skills/draft';
import { observe } from '../../skills/evidence/observe';
import { isSkillName, NAME_RULE } from '../../skills/format';
import { editedFile, listProposals, type Proposal } from '../../skills/inbox';
import { listSkills, pickSkill } from '../../skills/library';
import { type Library, SCOPES, skillRoots, statePath } from '../../skills/places';
import { writeStep } from '../../skills/steps';
import { readBytes } from '../../store/files';
import type { Project } from '../../store/project';
import { describeReflection, reflect, type Reflection, type ReflectOptions } from '../../workflows/reflect';
import type { Address, WatchedSession } from '../sessions/watched';
import { openAt } from '../sessions/work';

export { archiveSkills, restoreSkills } from '../../skills/archive';
export { listChanges, undo as undoSkillChange } from '../../skills/changes';
export { adoptSkills, mergeSkills, moveSkills, pinSkills, renameSkill } from '../../skills/curate';
export { acceptProposals, editableCopy, rejectProposals, reviewProposal } from '../../skills/inbox';
export { listLibrary } from './listing';

export async function reflectOn(
  address: Address,
  project: Project,
  trigger: ReflectOptions['trigger'],
  signal: AbortSignal,
): Promise<{ reflection: Reflection; account: string }> {
  const session = { ...(await openAt(address)), project };
  const reflection = await reflect(session, { trigger, signal });
  return { reflection, account: describeReflection(reflection, session.ledger) };
}

/** Known without the ledger. A rewind takes turns back, and then only the ledger can tell. */
export async function mayBeDue(library: Library, ledger: WatchedSession['ledger']): Promise<boolean> {
  const gathered = ledger.session.turns - (await readCursor(library, ledger)).turns;
  return gathered <= 0 || gathered >= library.settings['skills.minUserMessages'];
}

export async function observeSession(library: Library, address: Address): Promise<void> {
  await observe(library, (await openAt(address)).ledger);
}

/** Another process reads the sessions that are not watched, which would hold up the watched ones here. */
export async function surveyWith(cli: string, cwd: string, signal?: AbortSignal): Promise<void> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const options = { cwd, env, signal, maxBuffer: 2 ** 26 };
  await promisify(execFile)(process.execPath, [cli, 'skills', 'list'], options).catch((error: ExecFileException) => {
    throw new DistillError(signal?.aborted ? 'cancelled' : 'failed', error.stderr?.trim() || error.message);
  });
}

export async function draftSkill(library: Library, address: Address): Promise<Proposal> {
  return draftFromSession(library, (await openAt(address)).ledger);
}

/** Each with the file in which a person may have edited it. */
export async function waitingProposals(library: Library): Promise<{ id: string; name: string; file: string }[]> {
  return (await listProposals(library)).map((it) => ({ id: it.id, name: it.name, file: editedFile(library, it) }));
}

export async function findSkill(library: Library, wanted: string): Promise<{ name: string; file: string }> {
  const { name, file } = pickSkill(await listSkills(library), wanted);
  return { name, file };
}

export async function findArchived(library: Library, wanted: string): Promise<{ name: string; text: string }> {
  const { name, text } = pickSkill(await listArchived(library), wanted);
  return { name, text };
}

/** Makes a person's edit a change that can be undone. */
export async function noteEdit(library: Library, name: string, file: string, before: Uint8Array): Promise<void> {
  const after = await readBytes(file);
  if (!after?.equals(before)) await noteChange(library, `Edited ${name}`, writeStep(file, Buffer.from(before), after));
}

export function problemWithSkillName(name: string): string | undefined {
  return isSkillName(name) ? undefined : `Use ${NAME_RULE}.`;
}

/** Glob patterns by folder. */
export async function libraryPatterns(libraries: Library[]): Promise<[folder: string, pattern: string][]> {
  const patterns = new Map<string, string>();
  for (const library of libraries) {
    for (const folder of SCOPES.map((scope) => statePath(library, scope))) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      patterns.set(folder, '{usage.json,inbox,changes,inbox/*.json,changes/*.json}');
    }
    for (const { path, scope } of skillRoots(library)) {
      if (scope === 'project' || existsSync(path)) patterns.set(path, '**');
    }
  }
  return [...patterns];
}
