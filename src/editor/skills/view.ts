import * as vscode from 'vscode';
import { plural } from '../../ledger/text';
import type { Library } from '../../skills/places';
import type { Project } from '../../store/project';
import type { Services } from '../services';
import { whenSettled } from '../settled';
import { watchFiles } from '../watch-files';
import { rowsOf, type Shelf, type SkillRow } from './rows';

export interface SkillsView {
  libraries(): Promise<Library[]>;
  rows(): Promise<SkillRow[]>;
  refresh(): void;
  isVisible(): boolean;
  /** Reads the sessions that are not watched, for their skill loads and evidence. */
  survey(signal?: AbortSignal): Promise<void>;
}

/** The library is read only while the view is drawn; the badge needs the inbox alone. */
export function createView(services: Services): SkillsView {
  const { context, workspace, log, inWorker } = services;
  const changed = new vscode.EventEmitter<void>();
  const tree = vscode.window.createTreeView<SkillRow>('distill.skills', {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children : rows()),
    },
  });
  const refresh = whenSettled(context, () => {
    changed.fire();
    log.background('Counting proposals', showBadge);
  });
  let isSurveyed = false;

  async function libraries(): Promise<Library[]> {
    const projects = await workspace.projects();
    return Promise.all(projects.map((project) => libraryOf(services, project)));
  }

  async function rows(): Promise<SkillRow[]> {
    const shelves: Shelf[] = [];
    for (const library of await libraries()) shelves.push({ ...(await inWorker('listLibrary', library)), library });
    return rowsOf(shelves);
  }

  async function showBadge(): Promise<void> {
    const inboxes = await Promise.all((await libraries()).map((library) => inWorker('waitingProposals', library)));
    const value = inboxes.flat().length;
    tree.badge = { value, tooltip: `${plural(value, 'proposed skill')} to review` };
  }

  async function survey(signal?: AbortSignal): Promise<void> {
    isSurveyed = true;
    const cli = context.asAbsolutePath('dist/cli.js');
    for (const { root } of await workspace.projects()) await inWorker('surveyWith', cli, root, signal);
    refresh();
  }

  function onShown(): void {
    if (!tree.visible) return;
    refresh();
    if (!isSurveyed) log.background('Counting skill loads', survey);
  }

  context.subscriptions.push(
    tree,
    changed,
    tree.onDidChangeVisibility(onShown),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
  );
  watchFiles(services, 'skills', refresh, async () => inWorker('libraryPatterns', await libraries()));
  onShown();
  return { libraries, rows, refresh, survey, isVisible: () => tree.visible };
}

export async function libraryOf({ workspace }: Services, project: Project): Promise<Library> {
  return { project, settings: await workspace.settings() };
}
