import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import type { Project } from '../../store/project';
import type { Services } from '../services';
import { whenSettled } from '../settled';
import { watchFiles } from '../watch-files';
import { entryRow, groupRows, leafRow, PAGE, pagedRows, problemRow, type Row } from './rows';

/** With more entries than this, they start closed. */
const OPEN_ENTRIES = 5;

/** Shows the Resume Blocks view, and gives the function that draws it again. */
export function showTree(services: Services): () => void {
  const { context, workspace, sessions, inWorker } = services;
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Row>('distill.blocks', {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: async (row) => (row ? row.children?.() : rootRows(services)),
    },
  });

  const refresh = whenSettled(context, () => changed.fire());
  function onWritten(file?: vscode.Uri): void {
    refresh();
    // A rule that is edited in a block holds for the session that saved it.
    if (file?.path.endsWith('.md')) services.redrawSessions();
  }
  watchFiles(services, 'the store', onWritten, async () =>
    (await Promise.all((await workspace.projects()).map((project) => inWorker('storePatterns', project)))).flat(),
  );
  context.subscriptions.push(
    changed,
    view,
    // Ages and drift change with no write to the store.
    view.onDidChangeVisibility(({ visible }) => visible && refresh()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && view.visible && refresh()),
    sessions.onTurnEnded(() => view.visible && refresh()),
  );
  return refresh;
}

async function rootRows(services: Services): Promise<Row[]> {
  const projects = await services.workspace.projects();
  const groups = await Promise.all(
    projects.map(async (project) => ({
      project,
      rows: await projectRows(services, project).catch((error: unknown) => [problemRow(messageOf(error))]),
    })),
  );
  if (groups.length === 1) return groups.flatMap(({ rows }) => rows);
  const seen = new Set<string>();
  return groups
    .filter(({ project }) => !seen.has(project.folder) && seen.add(project.folder))
    .flatMap(({ project, rows }) =>
      groupRows({ id: project.root, label: project.name, icon: 'root-folder', isOpen: true }, rows.length, () => rows),
    );
}

async function projectRows(services: Services, project: Project): Promise<Row[]> {
  const { entries, snapshots, pruned } = await services.inWorker('listStore', project);
  const isOpen = entries.length <= OPEN_ENTRIES;
  return [
    ...entries.map((entry) => entryRow(entry, () => entryChildren(services, project, entry.id), isOpen)),
    ...pagedRows({ id: `${project.root}:snapshots`, label: 'Snapshots', icon: 'device-camera' }, snapshots),
    ...pagedRows({ id: `${project.root}:pruned`, label: 'Pruned', icon: 'trash' }, pruned),
  ];
}

async function entryChildren(services: Services, project: Project, path: string, from = 0): Promise<Row[]> {
  const to = from + PAGE;
  const { problem, count, blocks, lifted } = await services.inWorker('listEntry', project, path, [from, to]);
  const older = (): Promise<Row[]> => entryChildren(services, project, path, to);
  return [
    ...(problem && from === 0 ? [problemRow(problem)] : []),
    ...blocks.map(leafRow),
    ...groupRows({ id: `${path}:${to}`, label: 'Older Blocks', icon: 'history' }, count - to, older),
    ...pagedRows({ id: `${path}:lifted`, label: 'Lifted Facts', icon: 'lightbulb' }, lifted),
  ];
}
