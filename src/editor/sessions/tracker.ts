import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import type { Location, Scope } from '../../agents/agent';
import { DistillError } from '../../errors';
import { sourceById } from '../../sessions/sources';
import { statusOf } from '../../sessions/status';
import { LOST_ROW } from '../commands';
import type { Log, Sessions } from '../services';
import { modelCalls } from '../models/host-calls';
import { Connection } from '../worker/connection';
import { currentSettings, windowFolders } from '../workspace';
import { askWhichSession } from './questions';
import { hasCompacted, hasRisen, hasTurnEnded, milestoneBetween, type Milestone } from './transitions';
import { keyOf, type WatchedSession } from './watched';
import type { AgentProcess, News, Reading } from './watcher';

const PINNED = 'pinnedSession';
/** A session left alone for longer than this is not warned about when the window opens. */
const RECENT = 30 * 60 * 1000;

/** What the window knows of its sessions: it turns the worker's readings into events, and picks the active one. */
export class SessionTracker implements Sessions {
  private readonly emitters = {
    changed: new vscode.EventEmitter<void>(),
    started: new vscode.EventEmitter<WatchedSession>(),
    prompted: new vscode.EventEmitter<WatchedSession>(),
    turnEnded: new vscode.EventEmitter<WatchedSession>(),
    levelCrossed: new vscode.EventEmitter<WatchedSession>(),
    compacted: new vscode.EventEmitter<WatchedSession>(),
    ended: new vscode.EventEmitter<WatchedSession>(),
    milestone: new vscode.EventEmitter<{ session: WatchedSession; milestone: Milestone }>(),
  };
  readonly onChanged = this.emitters.changed.event;
  readonly onStarted = this.emitters.started.event;
  readonly onPrompted = this.emitters.prompted.event;
  readonly onTurnEnded = this.emitters.turnEnded.event;
  readonly onLevelCrossed = this.emitters.levelCrossed.event;
  readonly onCompacted = this.emitters.compacted.event;
  readonly onEnded = this.emitters.ended.event;
  readonly onMilestone = this.emitters.milestone.event;
  readonly worker: Connection;
  readonly ready: Promise<void>;
  /** How many of the window's sessions are too old to be watched. */
  older = 0;
  processes: AgentProcess[] = [];

  private readonly sessions = new Map<string, WatchedSession>();
  private pinned?: Location;
  /** The session whose terminal or panel was focused, or that was prompted, last. */
  private focused?: string;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: Log,
  ) {
    this.pinned = context.workspaceState.get(PINNED);
    this.worker = new Connection(context.asAbsolutePath('dist/worker.js'), {
      ...modelCalls(context, log),
      tell: (news) => this.receive(news),
    });
    this.ready = this.watch();
    context.subscriptions.push(
      ...Object.values(this.emitters),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.watch()),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('distill.context') && this.reassess(),
      ),
      // Nothing tells of an agent that quit in another window, or of a change on a network disk.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.scan()),
    );
  }

  all(): WatchedSession[] {
    const promptedAt = ({ ledger: { session }, modifiedAt }: WatchedSession): number =>
      session.turns === 0 ? 0 : (session.promptedAt ?? modifiedAt);
    return [...this.sessions.values()].sort((a, b) => promptedAt(b) - promptedAt(a) || b.modifiedAt - a.modifiedAt);
  }

  active(): WatchedSession | undefined {
    const chosen = (this.pinned && this.sessions.get(keyOf(this.pinned))) ?? this.sessions.get(this.focused ?? '');
    return chosen ?? this.all().find(({ isLocal }) => isLocal);
  }

  async resolve(argument?: unknown): Promise<WatchedSession> {
    await this.worker.call('scan');
    if (argument === LOST_ROW && this.sessions.size > 1) return this.open(await askWhichSession(this.all()));
    const { location, session, transcript } = (argument ?? {}) as {
      location?: Location;
      session?: unknown;
      transcript?: unknown;
    };
    if (location) return this.open(location);
    if (typeof session === 'string' || typeof transcript === 'string') {
      const watched = this.all().find(({ ledger }) => ledger.session.id === session);
      const choice = { session, transcript, cwd: windowFolders()[0] ?? process.cwd() } as { cwd: string };
      return this.open(watched?.location ?? (await this.worker.call('chooseSession', choice)));
    }
    const active = this.active();
    if (active) return this.open(active.location);
    throw new DistillError(
      'not-found',
      'There is no session in this window yet: prompt an agent, or open a transcript file.',
    );
  }

  async open(location: Location): Promise<WatchedSession> {
    await this.worker.call('open', location, !this.sessions.has(keyOf(location)) || this.isPinned(keyOf(location)));
    const session = this.sessions.get(keyOf(location));
    if (!session) throw new DistillError('not-found', `${location.path} is no longer there.`);
    return session;
  }

  scan(): void {
    this.log.background('Looking for sessions', () => this.worker.call('scan'));
  }

  async pin(location: Location | undefined): Promise<void> {
    if (location) await this.worker.call('open', location, true);
    this.pinned = location;
    this.emitters.changed.fire();
    await this.context.workspaceState.update(PINNED, location);
  }

  isPinned(key: string): boolean {
    return this.pinned !== undefined && keyOf(this.pinned) === key;
  }

  focus({ key }: WatchedSession): void {
    if (this.focused === key) return;
    this.focused = key;
    this.emitters.changed.fire();
  }

  end({ key }: Pick<WatchedSession, 'key'>): void {
    const session = this.sessions.get(key);
    if (session) this.emitters.ended.fire(session);
  }

  /** Known only where the agent records which process holds which session. */
  processOf({ agent, ledger }: WatchedSession): AgentProcess | undefined {
    return this.processes.find((process) => process.agent === agent.id && process.id === ledger.session.id);
  }

  /** Whether it is one of the chats of this window's own chat view. */
  isInChatView({ location }: WatchedSession): boolean {
    return this.scope().editorStorage.includes(dirname(location.path));
  }

  private scope(): Required<Scope> {
    const { storageUri, globalStorageUri } = this.context;
    const chats = storageUri
      ? join(storageUri.fsPath, '../chatSessions')
      : join(globalStorageUri.fsPath, '../emptyWindowChatSessions');
    return { folders: windowFolders(), editorStorage: [chats] };
  }

  private async watch(): Promise<void> {
    const pinned = this.pinned;
    if (pinned) this.log.background('Opening the pinned session', () => this.worker.call('open', pinned, true));
    await this.worker.watch(this.scope()).catch((error: Error) => this.log.warn(error.message));
  }

  private receive(news: News): void {
    switch (news.kind) {
      case 'read':
        return this.log.background('Taking in a session', () => this.take(news.reading));
      case 'gone':
        if (this.sessions.delete(news.key)) this.emitters.changed.fire();
        return;
      case 'listed':
        if (this.older === news.older) return;
        this.older = news.older;
        return this.emitters.changed.fire();
      case 'running': {
        const held = this.all().filter((session) => this.processOf(session));
        this.processes = news.processes;
        for (const session of held) if (!this.processOf(session)) this.end(session);
        return this.emitters.changed.fire();
      }
      case 'warning':
        return this.log.warn(news.message);
    }
  }

  private take({ isNew, ...reading }: Reading): void {
    const agent = sourceById(reading.agent);
    if (!agent) return;
    const { location, project, ledger } = reading;
    const status = statusOf({ agent, ledger }, currentSettings());
    const session = { ...reading, agent, key: keyOf(location), address: { location, cwd: project.root }, status };
    const before = this.sessions.get(session.key);
    this.sessions.set(session.key, session);

    const { emitters } = this;
    const isFollowed = before !== undefined || isNew;
    const wasPrompted = isFollowed && ledger.session.turns > (before?.ledger.session.turns ?? 0);
    if (wasPrompted && session.isLocal) this.focused = session.key;
    emitters.changed.fire();
    if (isNew) emitters.started.fire(session);
    if (wasPrompted) emitters.prompted.fire(session);
    if (before && hasCompacted(before.ledger, ledger)) emitters.compacted.fire(session);
    if (isFollowed && hasTurnEnded(before?.ledger, ledger)) emitters.turnEnded.fire(session);
    const milestone = before && milestoneBetween(before.marks, session.marks);
    if (milestone) emitters.milestone.fire({ session, milestone });
    this.tellOfCrossing(before, session);
  }

  private reassess(): void {
    for (const before of this.all()) {
      const session = { ...before, status: statusOf(before, currentSettings()) };
      this.sessions.set(session.key, session);
      this.tellOfCrossing(before, session);
    }
    this.emitters.changed.fire();
  }

  /** A session that was already past the level when it was last in use has crossed it once it is in use again. */
  private tellOfCrossing(before: WatchedSession | undefined, session: WatchedSession): void {
    const isInUse = (it: WatchedSession): boolean => it.isLocal && Date.now() - it.modifiedAt < RECENT;
    const earlier = before && isInUse(before) ? before.status.level : 'ok';
    if (isInUse(session) && hasRisen(earlier, session.status.level)) this.emitters.levelCrossed.fire(session);
  }
}
