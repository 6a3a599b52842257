import { basename } from 'node:path';
import * as vscode from 'vscode';
import { DistillError } from '../../errors';
import type { Change } from '../../skills/changes';
import type { Library } from '../../skills/places';
import { answered } from '../commands';
import { plainText } from '../plain-text';
import type { Services } from '../services';
import { decide, editProposal, openProposal, skillEditor } from './review';
import { type Chosen, choose, firstLibrary, type Wanted } from './targets';
import type { SkillsView } from './view';

/** The commands of the Skills view. */
export function registerCuration(services: Services, view: SkillsView): void {
  const { commands, documents, inWorker } = services;
  const editSkill = skillEditor(services);
  const register = (id: string, wanted: Wanted, run: (chosen: Chosen) => Promise<unknown>): void =>
    commands.register(`distill.skills.${id}`, async (...args: unknown[]) =>
      run(await choose(services, view, wanted, args)),
    );
  const registerChange = (id: string, kind: Chosen['kind'], run: (chosen: Chosen) => Promise<Change>): void =>
    register(
      id,
      { kinds: [kind], prompt: `Which one do you want to ${id}?`, isSingle: id === 'rename' },
      async (chosen) => {
        const { id: number, title, steps } = await run(chosen);
        view.refresh();
        if (!chosen.call && steps.length > 0) {
          vscode.window.setStatusBarMessage(`${plainText(title)}. Undo is in the Skills view's title.`, 10_000);
        }
        return { id: number, title, changed: steps.length > 0 };
      },
    );

  registerChange('accept', 'proposal', ({ library, names }) => decide(services, library, names, 'accept'));
  registerChange('reject', 'proposal', ({ library, names }) => decide(services, library, names, 'reject'));
  registerChange('pin', 'skill', ({ library, names }) => inWorker('pinSkills', library, names, true));
  registerChange('unpin', 'skill', ({ library, names }) => inWorker('pinSkills', library, names, false));
  registerChange('adopt', 'skill', ({ library, names }) => inWorker('adoptSkills', library, names));
  registerChange('archive', 'skill', ({ library, names }) => inWorker('archiveSkills', library, names));
  registerChange('restore', 'archived', ({ library, names }) => inWorker('restoreSkills', library, names));
  registerChange('move', 'skill', ({ library, names, call }) =>
    inWorker('moveSkills', library, names, call?.to === 'project' || call?.to === 'user' ? call.to : undefined),
  );
  registerChange('rename', 'skill', (chosen) => rename(services, chosen));
  registerChange('merge', 'skill', (chosen) => merge(services, chosen));

  const toEdit = { prompt: 'Which one do you want to edit?', isSingle: true };
  register('edit', { ...toEdit, kinds: ['skill'] }, ({ library, names: [name = ''] }) => editSkill(library, name));
  register('editAndAccept', { ...toEdit, kinds: ['proposal'] }, ({ library, names: [name = ''] }) =>
    editProposal(services, library, name),
  );
  register(
    'open',
    { kinds: ['proposal', 'skill', 'archived'], prompt: 'Which one do you want to open?', isSingle: true },
    async ({ library, kind, names: [name = ''] }) => {
      if (kind === 'proposal') return openProposal(services, library, name);
      if (kind === 'skill') return editSkill(library, name);
      const archived = await inWorker('findArchived', library, name);
      return documents.show(`archive/${archived.name}/SKILL.md`, archived.text);
    },
  );

  commands.register('distill.skills.refresh', () => view.survey());
  commands.register('distill.skills.undo', async (call?: unknown) => {
    const { library, id } = commands.isCall(call)
      ? { library: await firstLibrary(view), id: typeof call.id === 'number' ? call.id : undefined }
      : await pickChange(services, await view.libraries());
    const { title } = await inWorker('undoSkillChange', library, id);
    view.refresh();
    return { title };
  });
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
  const kept = answered(
    await vscode.window.showQuickPick(items, { placeHolder: 'Merge into which skill? The rest are archived.' }),
  );
  return inWorker('mergeSkills', library, [kept.folder, ...names]);
}

async function pickChange({ inWorker }: Services, libraries: Library[]): Promise<{ library: Library; id: number }> {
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
