import * as vscode from 'vscode';
import { DistillError } from '../../errors';
import { projectOf, type Project } from '../../store/project';
import { answered } from '../commands';
import type { Services } from '../services';
import type { BlockMark, Subject } from './listing';
import type { Row } from './rows';

export interface Chosen {
  project: Project;
  block: BlockMark;
}

type Choice = vscode.QuickPickItem & { subject?: Subject };

/** The block that a command's argument means: a row, `{ name }`, or else the one that the user picks. */
export async function chooseBlock(services: Services, argument: unknown, title: string): Promise<Chosen> {
  if (services.commands.isCall(argument)) {
    const project = await projectFor(services, argument);
    return { project, block: await services.inWorker('blockNamed', project, textIn(argument, 'name')) };
  }
  const row = subjectOf(argument);
  const subject = row?.kind === 'block' ? row : (await pick(await blockChoices(services), title)).subject;
  if (subject?.kind !== 'block') throw new vscode.CancellationError();
  return subject;
}

/** The same for a command that takes a snapshot too. A caller may leave the name out, as on the command line. */
export async function chooseResumable(
  services: Services,
  argument: unknown,
  title: string,
): Promise<{ project: Project; name?: string }> {
  if (services.commands.isCall(argument)) {
    const name = argument.name === undefined ? undefined : textIn(argument, 'name');
    return { project: await projectFor(services, argument), name };
  }
  const row = subjectOf(argument);
  const isResumable = row?.kind === 'block' || row?.kind === 'snapshot';
  const choices = isResumable ? [] : [...(await blockChoices(services)), ...(await snapshotChoices(services))];
  const subject = isResumable ? row : (await pick(choices, title)).subject;
  if (subject?.kind === 'snapshot') return subject;
  if (subject?.kind !== 'block') throw new vscode.CancellationError();
  return { project: subject.project, name: subject.block.name };
}

export function blockChoices(services: Services): Promise<Choice[]> {
  return choicesFrom(services, 'listedBlocks');
}

export async function pick<Item extends vscode.QuickPickItem>(items: Item[], title: string): Promise<Item> {
  const options = { title, matchOnDescription: true, matchOnDetail: true };
  return answered(await vscode.window.showQuickPick(nonEmpty(items), options));
}

export function nonEmpty<Item>(items: Item[]): Item[] {
  if (items.length > 0) return items;
  throw new DistillError('not-found', 'Nothing is saved here yet; Distill: Save Session writes a resume block.');
}

/** A caller names a project by any `folder` in it; without one it is the window's first. */
export async function projectFor({ workspace }: Services, call: Record<string, unknown>): Promise<Project> {
  const project = typeof call.folder === 'string' ? projectOf(call.folder) : (await workspace.projects())[0];
  if (!project) throw new DistillError('not-found', 'Open a folder first: resume blocks belong to a project.');
  return project;
}

export function subjectOf(argument: unknown): Subject | undefined {
  return (argument as Row | null | undefined)?.subject;
}

export function textIn(call: Record<string, unknown>, key: string): string {
  const value = call[key];
  if (typeof value !== 'string') throw new DistillError('usage', `The command's argument needs "${key}", as text.`);
  return value;
}

async function snapshotChoices(services: Services): Promise<Choice[]> {
  const choices = await choicesFrom(services, 'listedSnapshots');
  const separator = { label: 'Snapshots', kind: vscode.QuickPickItemKind.Separator };
  return choices.length > 0 ? [separator, ...choices] : [];
}

async function choicesFrom(
  { workspace, inWorker }: Services,
  list: 'listedBlocks' | 'listedSnapshots',
): Promise<Choice[]> {
  const lists = await Promise.all((await workspace.projects()).map((project) => inWorker(list, project)));
  return lists.flat().map(({ label, description, detail, subject }) => ({ label, description, detail, subject }));
}
