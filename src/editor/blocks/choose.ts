import * as vscode from 'vscode';
import { plainText as wordsOfLine, SECTION } from '../../checkpoint/block/format';
import { DistillError } from '../../errors';
import { findBlock, listBlocks, type StoredBlock } from '../../store/blocks';
import { projectOf, type Project } from '../../store/project';
import { listSnapshots } from '../../store/snapshots';
import { summarise } from '../../workflows/overview';
import { answered } from '../commands';
import { plainText } from '../plain-text';
import type { Services } from '../services';
import { blockRow, snapshotRow, type Row, type Subject } from './rows';

export interface Chosen {
  project: Project;
  block: StoredBlock;
}

type Choice = vscode.QuickPickItem & { subject?: Subject };

/** The block that a command's argument means: a row, `{ name }`, or else the one that the user picks. */
export async function chooseBlock(services: Services, argument: unknown, title: string): Promise<Chosen> {
  if (services.commands.isCall(argument)) {
    const project = await projectFor(services, argument);
    return { project, block: await findBlock(project, textIn(argument, 'name')) };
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

export async function blockChoices({ workspace }: Services): Promise<Choice[]> {
  const choices: Choice[] = [];
  for (const project of await workspace.projects()) {
    for (const summary of await summarise(project, await listBlocks(project))) {
      const state = summary.lines.find((line) => line.section === SECTION.state)?.text ?? '';
      const choice = choiceOf(blockRow(project, summary));
      choices.push({ ...choice, label: plainText(summary.block.name), detail: plainText(wordsOfLine(state)) });
    }
  }
  return choices;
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

async function snapshotChoices({ workspace }: Services): Promise<Choice[]> {
  const choices: Choice[] = [];
  for (const project of await workspace.projects()) {
    choices.push(...(await listSnapshots(project)).map((snapshot) => choiceOf(snapshotRow(project, snapshot))));
  }
  const separator = { label: 'Snapshots', kind: vscode.QuickPickItemKind.Separator };
  return choices.length > 0 ? [separator, ...choices] : [];
}

function choiceOf({ label, description, subject }: Row): Choice {
  return { label, description: String(description), subject };
}
