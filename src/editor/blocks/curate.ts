import * as vscode from 'vscode';
import { DistillError, messageOf } from '../../errors';
import { plural } from '../../ledger/text';
import type { Version } from '../../store/history';
import { parseBlockName } from '../../store/names';
import type { Project } from '../../store/project';
import { plainText } from '../plain-text';
import type { Services } from '../services';
import { blockChoices, chooseBlock, nonEmpty, pick, projectFor, subjectOf, textIn, type Chosen } from './choose';

type Pruned = { project: Project; versions: Version[] }[];

/** Registers the commands that change the store. `refresh` draws the view again. */
export function registerCurating(services: Services, refresh: () => void): void {
  const { commands, workspace, inWorker } = services;
  const register = (id: string, run: (argument: unknown, selection?: unknown[]) => Promise<unknown>): void =>
    commands.register(id, (argument: unknown, selection?: unknown[]) => run(argument, selection).finally(refresh));
  const undoable: Pruned[] = [];

  async function prune(chosen: Chosen[], isCall: boolean): Promise<string[]> {
    const pruned: Pruned = [];
    for (const project of new Map(chosen.map(({ project }) => [project.root, project])).values()) {
      const blocks = chosen.filter((one) => one.project.root === project.root).map(({ block }) => block);
      pruned.push({ project, versions: await inWorker('pruneBlocks', project, blocks) });
    }
    const names = pruned.flatMap(({ versions }) => versions.map((version) => version.name));
    if (names.length > 0) undoable.push(pruned);
    if (isCall) return names;
    const kept = names.length < chosen.length ? ' A block that was saved again meanwhile was kept.' : '';
    const message = `Pruned ${names.length === 1 ? plainText(names.join()) : plural(names.length, 'block')}.${kept}`;
    void vscode.window.showInformationMessage(message, 'Undo').then((answer) => {
      if (!answer || !undoable.includes(pruned)) return;
      undoable.push(...undoable.splice(undoable.indexOf(pruned), 1));
      void vscode.commands.executeCommand('distill.undoPrune');
    });
    return names;
  }

  register('distill.pruneBlocks', async (argument, selection) =>
    prune(await chooseSeveral(services, argument, selection), commands.isCall(argument)),
  );
  register('distill.pruneStaleBlocks', async (argument) => {
    const stale: (Chosen & { age: string })[] = [];
    for (const project of await workspace.projects()) {
      stale.push(...(await inWorker('staleBlocks', project)).map((it) => ({ project, ...it })));
    }
    if (commands.isCall(argument)) return prune(stale, true);
    const limit = plural((await workspace.settings())['store.staleDays'], 'day');
    if (stale.length === 0) return void vscode.window.showInformationMessage(`No block is older than ${limit}.`);
    const choices = stale.map((one) => ({
      ...one,
      label: plainText(one.block.name),
      description: one.age,
      picked: true,
    }));
    return prune(await pickSeveral(choices, `Prune blocks older than ${limit}`), false);
  });
  register('distill.undoPrune', async () => {
    const pruned = undoable.at(-1) ?? (await lastPruned(services));
    for (const { project, versions } of pruned) await inWorker('restoreVersions', project, versions);
    undoable.pop();
    return pruned.flatMap(({ versions }) => versions.map((version) => version.name));
  });
  register('distill.renameBlock', (argument) => rename(services, argument));
  register('distill.compareBlock', (argument) => compare(services, argument));
  register('distill.restoreBlock', (argument) => restore(services, argument));
  register('distill.approveBlock', (argument) => approve(services, argument));
  register('distill.refreshBlocks', async () => {
    for (const project of await workspace.projects()) await inWorker('rebuildManifests', project);
  });
}

async function chooseSeveral(services: Services, argument: unknown, selection?: unknown[]): Promise<Chosen[]> {
  if (services.commands.isCall(argument)) {
    const project = await projectFor(services, argument);
    const names = Array.isArray(argument.names) ? argument.names.map(String) : [textIn(argument, 'name')];
    return Promise.all(
      names.map(async (name) => ({ project, block: await services.inWorker('blockNamed', project, name) })),
    );
  }
  const blocksAmong = (rows: unknown[]): Chosen[] => rows.map(subjectOf).filter((subject) => subject?.kind === 'block');
  const selected = blocksAmong(Array.isArray(selection) ? selection : [argument]);
  return selected.length > 0 ? selected : blocksAmong(await pickSeveral(await blockChoices(services), 'Prune blocks'));
}

async function pickSeveral<Item extends vscode.QuickPickItem>(items: Item[], title: string): Promise<Item[]> {
  const picked = await vscode.window.showQuickPick(nonEmpty(items), { title, canPickMany: true });
  if (!picked?.length) throw new vscode.CancellationError();
  return picked;
}

/** In a new window, undo goes back one block at a time. */
async function lastPruned({ workspace, inWorker }: Services): Promise<Pruned> {
  for (const project of await workspace.projects()) {
    const [version] = await inWorker('restorableBlocks', project);
    if (version) return [{ project, versions: [version] }];
  }
  throw new DistillError('not-found', 'No pruned block is left to bring back.');
}

async function rename(services: Services, argument: unknown): Promise<string | undefined> {
  const { project, block } = await chooseBlock(services, argument, 'Rename a block');
  const name = services.commands.isCall(argument)
    ? textIn(argument, 'to')
    : await vscode.window.showInputBox({
        title: 'Rename a block',
        prompt: 'A workstream, or entry/workstream to move it to another entry',
        value: block.workstream,
        validateInput: problemWithName,
      });
  return name === undefined ? undefined : services.inWorker('renameBlock', project, block, name);
}

function problemWithName(name: string): string | undefined {
  try {
    parseBlockName(name);
    return undefined;
  } catch (error) {
    return plainText(messageOf(error));
  }
}

async function compare(services: Services, argument: unknown): Promise<void> {
  const { project, block } = await chooseBlock(services, argument, 'Compare a block with its previous version');
  const { now, earlier } = await services.inWorker('historyOf', project, block);
  const [{ label, version }] = earlier;
  await services.documents.diff(`${block.name}: ${label} ↔ now`, `${block.workstream}.md`, version.text, now);
}

async function restore(services: Services, argument: unknown): Promise<string> {
  const subject = subjectOf(argument);
  if (subject?.kind === 'pruned') {
    await services.inWorker('restoreVersions', subject.project, [subject.version]);
    return subject.version.name;
  }
  const { project, block } = await chooseBlock(services, argument, 'Restore an earlier version');
  const { earlier } = await services.inWorker('historyOf', project, block);
  const { version } = services.commands.isCall(argument) ? earlier[0] : await pick(earlier, 'Restore which version?');
  await services.inWorker('restoreVersions', project, [version]);
  return version.name;
}

/** It always asks, even a caller with arguments: an approval is the person's alone. */
async function approve(services: Services, argument: unknown): Promise<number> {
  const { project, block } = await chooseBlock(services, argument, 'Approve lines');
  const choices = await services.inWorker('unconfirmedLines', project, block);
  // A list would cut a long line short, so the lines are shown whole behind it.
  const whole = choices.map(({ line: { section, text } }) => `${section || 'State'}:\n${text}\n`).join('\n');
  await services.documents.show(`${block.workstream} (unconfirmed).txt`, whole);
  const picked = await pickSeveral(choices, 'These lines came with the repository. Tick those that count as your own.');
  await services.inWorker(
    'approveLines',
    project,
    picked.map(({ line }) => line),
  );
  return picked.length;
}
