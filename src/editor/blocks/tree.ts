import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import type { Project } from '../../store/project';
import type { Services } from '../services';
import { watchFiles } from '../watch-files';
import { entryRow, groupRows, leafRow, problemRow, type Row } from './rows';

/** With more entries than this, they start closed. */
const OPEN_ENTRIES = 5;
const SETTLING_MS = 300;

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

  let timer: NodeJS.Timeout | undefined;
  function refresh(): void {
    clearTimeout(timer);
    timer = setTimeout(() => changed.fire(), SETTLING_MS);
  }

  watchFiles(services, 'the store', refresh, async () =>
    (await Promise.all((await workspace.projects()).map((project) => inWorker('storePatterns', project)))).flat(),
  );
  context.subscriptions.push(
    changed,
    view,
    // Ages and drift change with no write to the store.
    view.onDidChangeVisibility(({ visible }) => visible && refresh()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && view.visible && refresh()),
    sessions.onTurnEnded(() => view.visible && refresh()),
    new vscode.Disposable(() => clearTimeout(timer)),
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
    .filter(({ project, rows }) => rows.length > 0 && !seen.has(project.folder) && seen.add(project.folder))
    .flatMap(({ project, rows }) => groupRows(project.root, project.name, 'root-folder', rows, true));
}

async function projectRows(services: Services, project: Project): Promise<Row[]> {
  const { entries, snapshots, pruned } = await services.inWorker('listStore', project);
  const isOpen = entries.length <= OPEN_ENTRIES;
  return [
    ...entries.map((entry) => entryRow(entry, () => entryChildren(services, project, entry.id), isOpen)),
    ...groupRows(`${project.root}:snapshots`, 'Snapshots', 'device-camera', snapshots.map(leafRow)),
    ...groupRows(`${project.root}:pruned`, 'Pruned', 'trash', pruned.map(leafRow)),
  ];
}

async function entryChildren({ inWorker }: Services, project: Project, path: string): Promise<Row[]> {
  const { refusal, blocks, lifted } = await inWorker('listEntry', project, path);
  return [
    ...(refusal ? [problemRow(refusal)] : []),
    ...blocks.map(leafRow),
    ...groupRows(`${path}:lifted`, 'Lifted Facts', 'lightbulb', lifted.map(leafRow)),
  ];
}
