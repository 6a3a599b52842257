import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { plural } from '../../ledger/text';
import { listProposals } from '../../skills/inbox';
import { overviewOf } from '../../skills/overview';
import { type Library, SCOPES, skillRoots, statePath } from '../../skills/places';
import type { Services } from '../services';
import { rowsOf, type Shelf, type SkillRow } from './rows';

export interface SkillsView {
  libraries(): Promise<Library[]>;
  rows(): Promise<SkillRow[]>;
  refresh(): void;
  /** Reads the sessions that are not watched, for their skill loads and evidence. */
  survey(): Promise<void>;
}

const SETTLE_MS = 200;

/** The library is read only while the view is drawn; the badge needs the inbox alone. */
export function createView({ context, workspace, log }: Services): SkillsView {
  const changed = new vscode.EventEmitter<void>();
  const tree = vscode.window.createTreeView<SkillRow>('distill.skills', {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children : rows()),
    },
  });
  let watchers: vscode.Disposable[] = [];
  let timer: NodeJS.Timeout | undefined;
  let isSurveyed = false;

  async function libraries(): Promise<Library[]> {
    const projects = await workspace.projects();
    return Promise.all(projects.map(async (project) => ({ project, settings: await workspace.settings(project) })));
  }

  async function rows(): Promise<SkillRow[]> {
    const shelves: Shelf[] = [];
    for (const library of await libraries()) shelves.push({ ...(await overviewOf(library)), library });
    return rowsOf(shelves);
  }

  function refresh(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      changed.fire();
      log.background('Counting proposals', showBadge);
    }, SETTLE_MS);
  }

  async function showBadge(): Promise<void> {
    const inboxes = await Promise.all((await libraries()).map((library) => listProposals(library)));
    const value = inboxes.flat().length;
    tree.badge = { value, tooltip: `${plural(value, 'proposed skill')} to review` };
  }

  /** The command line does the reading, because a first read of many sessions would hold up the extension host. */
  async function survey(): Promise<void> {
    isSurveyed = true;
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    const args = [context.asAbsolutePath('dist/cli.js'), 'skills', 'list'];
    for (const { root } of await workspace.projects()) {
      await promisify(execFile)(process.execPath, args, { cwd: root, env, maxBuffer: 2 ** 26 });
    }
    refresh();
  }

  async function watch(): Promise<void> {
    const patterns = new Map<string, string>();
    for (const library of await libraries()) {
      for (const folder of SCOPES.map((scope) => statePath(library, scope))) {
        await mkdir(folder, { recursive: true, mode: 0o700 });
        patterns.set(folder, '{usage.json,inbox,changes,inbox/*.json,changes/*.json}');
      }
      for (const { path, scope } of skillRoots(library))
        if (scope === 'project' || existsSync(path)) patterns.set(path, '**');
    }
    for (const watcher of watchers) watcher.dispose();
    watchers = [...patterns].map(([folder, pattern]) => {
      const watcher = vscode.workspace.createFileSystemWatcher(
        new vscode.RelativePattern(vscode.Uri.file(folder), pattern),
      );
      for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) event(refresh);
      return watcher;
    });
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
    workspace.onChanged(() => log.background('Watching skills', watch)),
    new vscode.Disposable(() => {
      clearTimeout(timer);
      for (const watcher of watchers) watcher.dispose();
    }),
  );
  log.background('Watching skills', watch);
  onShown();
  return { libraries, rows, refresh, survey };
}
