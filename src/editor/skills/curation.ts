import { basename } from 'node:path';
import * as vscode from 'vscode';
import { DistillError } from '../../errors';
import type { Change } from '../../skills/changes';
import type { Library } from '../../skills/places';
import { answered } from '../commands';
import { plainText } from '../plain-text';
import type { Services } from '../services';
import type { EvidenceDocuments } from './evidence-documents';
import { decide, editProposal, openProposal, skillEditor } from './review';
import type { SkillRow } from './rows';
import { type Chosen, choose, firstLibrary, type Wanted } from './targets';
import type { SkillsView } from './view';

interface Undoable {
  library: Library;
  id: number;
}

const has =
  (mark: string) =>
  (row: SkillRow): boolean =>
    row.contextValue?.split(' ').includes(mark) === true;

/** A verb alone does not say what will happen, so each question does. */
const CHANGES = {
  accept: { kinds: ['proposal'], prompt: 'Accept which proposal? It is written as a skill that agents load.' },
  reject: { kinds: ['proposal'], prompt: 'Reject which proposal? It is not proposed again.' },
  pin: {
    kinds: ['skill'],
    fits: has('loose'),
    prompt: 'Pin which skill? It is never stale, and never updated without you.',
  },
  unpin: { kinds: ['skill'], fits: has('pinned'), prompt: 'Unpin which skill?' },
  adopt: {
    kinds: ['skill'],
    fits: has('other'),
    prompt: 'Adopt which skill? Reflection may then propose updates to it.',
  },
  archive: { kinds: ['skill'], prompt: 'Archive which skill? Agents stop loading it until you restore it.' },
  restore: { kinds: ['archived'], prompt: 'Restore which skill? It goes back to where it was.' },
  move: { kinds: ['skill'], prompt: "Move which skill? The project's becomes your own, and your own the project's." },
  rename: { kinds: ['skill'], isSingle: true, prompt: 'Rename which skill?' },
  merge: { kinds: ['skill'], prompt: 'Merge which skill into another?' },
} satisfies Record<string, Wanted>;

/** The commands of the Skills view. */
export function registerCuration(services: Services, view: SkillsView, evidence: EvidenceDocuments): void {
  const { commands, documents, inWorker } = services;
  const editSkill = skillEditor(services);
  const register = (id: string, wanted: Wanted, run: (chosen: Chosen) => Promise<unknown>): void =>
    commands.register(`distill.skills.${id}`, async (...args: unknown[]) =>
      run(await choose(services, view, wanted, args)),
    );
  const registerChange = (id: keyof typeof CHANGES, run: (chosen: Chosen) => Promise<Change>): void =>
    register(id, CHANGES[id], async (chosen) => {
      const { id: number, title, steps } = await run(chosen);
      view.refresh();
      if (!chosen.call && steps.length > 0) void announce(id, { library: chosen.library, id: number }, title);
      return { id: number, title, changed: steps.length > 0 };
    });

  registerChange('accept', ({ library, names }) => decide(services, library, names, 'accept'));
  registerChange('reject', ({ library, names }) => decide(services, library, names, 'reject'));
  registerChange('pin', ({ library, names }) => inWorker('pinSkills', library, names, true));
  registerChange('unpin', ({ library, names }) => inWorker('pinSkills', library, names, false));
  registerChange('adopt', ({ library, names }) => inWorker('adoptSkills', library, names));
  registerChange('archive', ({ library, names }) => inWorker('archiveSkills', library, names));
  registerChange('restore', ({ library, names }) => inWorker('restoreSkills', library, names));
  registerChange('move', ({ library, names, call }) =>
    inWorker('moveSkills', library, names, call?.to === 'project' || call?.to === 'user' ? call.to : undefined),
  );
  registerChange('rename', (chosen) => rename(services, chosen));
  registerChange('merge', (chosen) => merge(services, chosen));

  const toEdit = { prompt: 'Which one do you want to edit?', isSingle: true };
  register('edit', { ...toEdit, kinds: ['skill'] }, ({ library, names: [name = ''] }) => editSkill(library, name));
  register('editAndAccept', { ...toEdit, kinds: ['proposal'] }, ({ library, names: [name = ''] }) =>
    editProposal(services, library, name),
  );
  register(
    'open',
    { kinds: ['proposal', 'skill', 'archived'], prompt: 'Which one do you want to open?', isSingle: true },
    async ({ library, kind, names: [name = ''] }) => {
      if (kind === 'proposal') return openProposal(services, evidence, library, name);
      if (kind === 'skill') return editSkill(library, name);
      const archived = await inWorker('findArchived', library, name);
      return documents.show(`archive/${archived.name}/SKILL.md`, archived.text);
    },
  );

  commands.register('distill.skills.refresh', () => view.survey());
  commands.register('distill.skills.undo', async (call?: unknown) => {
    const { library, id } = commands.isCall(call)
      ? { library: await firstLibrary(view), id: typeof call.id === 'number' ? call.id : undefined }
      : ((call as { change?: Undoable } | undefined)?.change ?? (await pickChange(services, await view.libraries())));
    const { title } = await inWorker('undoSkillChange', library, id);
    view.refresh();
    return { title };
  });
}

/** A change that takes something out of its place is worth a notification, with the way back. */
async function announce(kind: keyof typeof CHANGES, change: Undoable, title: string): Promise<void> {
  const label = plainText(title);
  if (!['reject', 'archive', 'merge', 'move'].includes(kind))
    vscode.window.setStatusBarMessage(`$(check) ${label}`, 10_000);
  else if (await vscode.window.showInformationMessage(`${label}.`, 'Undo')) {
    await vscode.commands.executeCommand('distill.skills.undo', { label, change });
  }
}

async function rename({ inWorker }: Services, { library, names: [name = ''], call }: Chosen): Promise<Change> {
  const newName = call
    ? call.to
    : answered(
        await vscode.window.showInputBox({
          prompt: 'The new name of the skill and its folder',
          value: basename(name),
          validateInput: (value) => inWorker('problemWithSkillName', value),
        }),
      );
  return inWorker('renameSkill', library, name, typeof newName === 'string' ? newName : '');
}

async function merge({ inWorker }: Services, { library, names, call }: Chosen): Promise<Change> {
  if (call) return inWorker('mergeSkills', library, names);
  const { distilled, other } = await inWorker('listLibrary', library);
  const items = [...distilled, ...other]
    .filter(({ name }) => names.includes(name) === names.length > 1)
    .map(({ label, description, name }) => ({ label, description, folder: name }));
  if (items.length === 0) throw new DistillError('not-found', 'There is no other skill to merge with.');
  const placeHolder =
    names.length > 1
      ? 'Which one stays? It gains the text and files of the others, which are archived.'
      : `Which skill gains the text and files of ${plainText(basename(names.join()))}, which is then archived?`;
  const kept = answered(await vscode.window.showQuickPick(items, { placeHolder }));
  return inWorker('mergeSkills', library, [kept.folder, ...names]);
}

async function pickChange({ inWorker }: Services, libraries: Library[]): Promise<Undoable> {
  const items = [];
  for (const library of libraries) {
    for (const { id, title, time } of await inWorker('listChanges', library)) {
      items.push({ label: plainText(title), description: new Date(time).toLocaleString(), library, id, time });
    }
  }
  if (items.length === 0) throw new DistillError('not-found', 'There is nothing to undo.');
  items.sort((one, other) => other.time - one.time);
  return answered(await vscode.window.showQuickPick(items, { placeHolder: 'Which change do you want to undo?' }));
}
