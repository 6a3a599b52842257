import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import { blocksOf, listEntries, newestFirst } from '../../store/blocks';
import { liftedIn } from '../../store/lifted';
import type { Project } from '../../store/project';
import { shelvesOf, type EntryFile } from '../../store/shelves';
import { listSnapshots } from '../../store/snapshots';
import { restorableBlocks } from '../../workflows/curate';
import { summarise } from '../../workflows/overview';
import type { Services } from '../services';
import { blockRow, entryRow, groupRow, liftedRow, problemRow, prunedRow, snapshotRow, type Row } from './rows';

/** With more entries than this, they start closed. */
const OPEN_ENTRIES = 5;
const SETTLING_MS = 300;

/** Shows the Resume Blocks view, and gives the function that draws it again. */
export function showTree({ context, workspace, sessions, log }: Services): () => void {
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Row>('distill.blocks', {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: async (row) => (row ? row.children?.() : rootRows(await workspace.projects())),
    },
  });

  let timer: NodeJS.Timeout | undefined;
  function refresh(): void {
    clearTimeout(timer);
    timer = setTimeout(() => changed.fire(), SETTLING_MS);
  }

  let watchers: vscode.Disposable[] = [];
  async function watch(): Promise<void> {
    refresh();
    const patterns = (await Promise.all((await workspace.projects()).map(watchedPatterns))).flat();
    vscode.Disposable.from(...watchers).dispose();
    watchers = patterns.flatMap((pattern) => {
      const watcher = vscode.workspace.createFileSystemWatcher(pattern);
      return [watcher, watcher.onDidCreate(refresh), watcher.onDidChange(refresh), watcher.onDidDelete(refresh)];
    });
  }

  const watchAgain = (): void => log.background('Watching the store', watch);
  watchAgain();
  context.subscriptions.push(
    changed,
    view,
    workspace.onChanged(watchAgain),
    // Ages and drift change with no write to the store.
    view.onDidChangeVisibility(({ visible }) => visible && refresh()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && view.visible && refresh()),
    sessions.onTurnEnded(() => view.visible && refresh()),
    new vscode.Disposable(() => {
      clearTimeout(timer);
      vscode.Disposable.from(...watchers).dispose();
    }),
  );
  return refresh;
}

/** A folder that does not exist yet is noticed only by slow polling, so the private ones are made first. */
async function watchedPatterns(project: Project): Promise<vscode.RelativePattern[]> {
  const folders = ['knowledge', 'snapshots'].map((name) => join(project.folder, name));
  for (const folder of folders) await mkdir(folder, { recursive: true, mode: 0o700 });
  const [, shared] = await shelvesOf(project);
  return [
    ...folders.map((folder) => new vscode.RelativePattern(vscode.Uri.file(folder), '*.{md,json}')),
    new vscode.RelativePattern(vscode.Uri.file(project.folder), 'approved.json'),
    ...(shared ? [new vscode.RelativePattern(vscode.Uri.file(shared.folder), '**')] : []),
  ];
}

async function rootRows(projects: Project[]): Promise<Row[]> {
  const groups = await Promise.all(
    projects.map(async (project) => ({
      project,
      rows: await projectRows(project).catch((error: unknown) => [problemRow(messageOf(error))]),
    })),
  );
  if (groups.length === 1) return groups.flatMap(({ rows }) => rows);
  const seen = new Set<string>();
  return groups
    .filter(({ project, rows }) => rows.length > 0 && !seen.has(project.folder) && seen.add(project.folder))
    .map(({ project, rows }) => groupRow(project.root, project.name, 'root-folder', rows, true));
}

async function projectRows(project: Project): Promise<Row[]> {
  const entries = await listEntries(project);
  const snapshots = (await listSnapshots(project)).map((snapshot) => snapshotRow(project, snapshot));
  const pruned = (await restorableBlocks(project)).map((version) => prunedRow(project, version));
  const isOpen = entries.length <= OPEN_ENTRIES;
  return [
    ...entries.map((entry) => entryRow(entry, () => entryChildren(project, entry), isOpen)),
    ...(snapshots.length > 0 ? [groupRow(`${project.root}:snapshots`, 'Snapshots', 'device-camera', snapshots)] : []),
    ...(pruned.length > 0 ? [groupRow(`${project.root}:pruned`, 'Pruned', 'trash', pruned)] : []),
  ];
}

async function entryChildren(project: Project, entry: EntryFile): Promise<Row[]> {
  const blocks = await summarise(project, newestFirst(blocksOf(entry)));
  const lifted = liftedIn(entry).map((fact) => liftedRow(entry, fact));
  return [
    ...(entry.refusal ? [problemRow(entry.refusal)] : []),
    ...blocks.map((summary) => blockRow(project, summary)),
    ...(lifted.length > 0 ? [groupRow(`${entry.path}:lifted`, 'Lifted Facts', 'lightbulb', lifted)] : []),
  ];
}
