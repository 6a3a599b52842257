import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import { plural } from '../../ledger/text';
import type { Log, Row, Services } from '../services';
import { paced } from './paced';
import { outlineRows, sessionRow } from './rows';
import type { SessionTracker } from './tracker';
import type { WatchedSession } from './watched';

/** A worker that was busy with something else must not hold the view back for long. */
const LONGEST_COST = 500;

type RowSource = Parameters<Services['addSessionRows']>[0];

export class SessionsView implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly sources: RowSource[] = [
    async (session) => outlineRows(session, await this.tracker.worker.call('outlineOf', session.address)),
  ];
  /** How long the rows under a session last took, in milliseconds. */
  private cost = 0;
  private hasSession = false;
  readonly onDidChangeTreeData = this.changed.event;
  /** The editor asks for the rows later, so the last drawing stands in for this one when the pace is set. */
  readonly redraw = paced(0, async () => {
    this.changed.fire();
    await pause(this.cost);
  });

  constructor(
    context: vscode.ExtensionContext,
    private readonly tracker: SessionTracker,
    private readonly log: Log,
  ) {
    context.subscriptions.push(
      this.changed,
      tracker.onChanged(this.redraw),
      tracker.onChanged(() => this.tellOtherViews()),
      vscode.window.createTreeView('distill.sessions', { treeDataProvider: this, showCollapseAll: true }),
    );
  }

  addRows(source: RowSource): void {
    this.sources.push(source);
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (!row) return this.topRows();
    const session = this.tracker.all().find(({ key }) => key === row.id);
    return session ? this.rowsUnder(session) : (row.children ?? []);
  }

  /** An empty view offers a button that acts on a session only while there is one. */
  private tellOtherViews(): void {
    const hasSession = this.tracker.active() !== undefined;
    if (hasSession === this.hasSession) return;
    this.hasSession = hasSession;
    void vscode.commands.executeCommand('setContext', 'distill.hasSession', hasSession);
  }

  private topRows(): Row[] {
    const { tracker } = this;
    const active = tracker.active();
    const rows: Row[] = tracker.all().map((session) =>
      sessionRow(session, {
        isActive: session === active,
        isPinned: tracker.isPinned(session.key),
        activity: tracker.processOf(session)?.state ?? session.status.activity,
      }),
    );
    if (tracker.older === 0) return rows;
    const command = { title: 'Switch Session', command: 'distill.pinSession' };
    return [
      ...rows,
      { label: `${plural(tracker.older, 'older session')}…`, iconPath: new vscode.ThemeIcon('history'), command },
    ];
  }

  private async rowsUnder(session: WatchedSession): Promise<Row[]> {
    const [rows, start]: [Row[], number] = [[], performance.now()];
    for (const source of this.sources) {
      try {
        rows.push(...(await source(session)).map((row) => belongingTo(session, row)));
      } catch (error) {
        this.log.warn(`Drawing a session's rows: ${messageOf(error)}`);
      }
    }
    this.cost = Math.min(performance.now() - start, LONGEST_COST);
    return rows;
  }
}

function belongingTo(session: WatchedSession, row: Row): Row {
  for (const child of row.children ?? []) belongingTo(session, child);
  if (row.children?.length) row.collapsibleState ??= vscode.TreeItemCollapsibleState.Collapsed;
  return Object.assign(row, { location: session.location });
}
