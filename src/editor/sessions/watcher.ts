import { statSync } from 'node:fs';
import type { Found, Location, Running, Scope } from '../../agents/agent';
import { DistillError, messageOf } from '../../errors';
import { digestOf } from '../../sessions/digest';
import { ruleEditsFolder, ruleEditsOf } from '../../sessions/rule-edits';
import { sources } from '../../sessions/sources';
import { isInside } from '../../store/files';
import { watchSession } from '../../workflows/glance';
import { findSessions, widenScope } from '../../workflows/open';
import { FolderWatch } from './folder-watch';
import { paced } from './paced';
import { keyOf, type WatchedSession } from './watched';

/** Older sessions are listed on request, and read when they are opened or written to. */
const WATCHED = 12;

export type News =
  | { kind: 'read'; reading: Reading }
  | { kind: 'gone'; key: string }
  | { kind: 'listed'; older: number }
  | { kind: 'running'; processes: AgentProcess[] }
  | { kind: 'warning'; message: string };

/** A session as plain data. `isNew` is set on the first read of one that began after the watching did. */
export interface Reading extends Omit<WatchedSession, 'agent' | 'key' | 'address' | 'status'> {
  agent: string;
  isNew: boolean;
}

export type AgentProcess = Running & { agent: string };

interface Entry {
  location: Location;
  found?: Found;
  wasOpened: boolean;
  isNew: boolean;
  /** A digest of the last reading that was sent. */
  told?: string;
  reads: Promise<unknown>;
  readSoon: () => void;
}

/** Finds a window's sessions and follows them. It runs in the worker, and only when a file or the window asks. */
export class Watcher {
  private readonly entries = new Map<string, Entry>();
  private readonly folders = new FolderWatch(
    (path) => this.changed(path),
    (error) => this.warn('A folder cannot be watched', error),
  );
  private readonly scanSoon = paced(500, () => this.scan());
  private scope: Scope = { folders: [] };
  private roots = '';
  private seen?: Set<string>;
  private scans: Promise<unknown> = Promise.resolve();
  private processes = '';
  private isStopped = false;

  constructor(private readonly tell: (news: News) => void) {}

  async watch(scope: Scope): Promise<void> {
    [this.scope, this.seen] = [scope, undefined];
    await this.scan();
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await Promise.allSettled([this.scans, ...[...this.entries.values()].map(({ reads }) => reads)]);
    this.folders.close();
  }

  scan(): Promise<unknown> {
    this.scans = this.scans.then(() => this.scanNow()).catch((error) => this.warn('Sessions cannot be listed', error));
    return this.scans;
  }

  /** Reads a session to its end, and watches it from then on if `keep` is set. */
  async open(location: Location, keep: boolean): Promise<void> {
    const entry = this.entryOf(location);
    entry.wasOpened ||= keep;
    await this.read(entry);
  }

  /** Tells of a session again, after a change that its transcript does not show. */
  async announce(location: Location): Promise<void> {
    const entry = this.entryOf(location);
    entry.told = undefined;
    await this.read(entry);
  }

  async list(): Promise<Found[]> {
    return findSessions(this.scope);
  }

  async checkProcesses(): Promise<void> {
    const lists = sources.map(async (source) =>
      ((await source.running?.()) ?? []).map((it) => ({ ...it, agent: source.id })),
    );
    const processes = (await Promise.all(lists)).flat();
    if (this.processes === JSON.stringify(processes)) return;
    this.processes = JSON.stringify(processes);
    this.tell({ kind: 'running', processes });
  }

  private async scanNow(): Promise<void> {
    if (this.isStopped) return;
    const wide = await widenScope(this.scope);
    const roots = [...sources.flatMap((source) => source.roots(wide)), ruleEditsFolder()];
    if (this.roots !== roots.join()) this.folders.watchRoots(roots);
    this.roots = roots.join();

    const all = await this.list();
    const seen = (this.seen ??= new Set(all.map(keyOf)));
    const newest = new Map(all.slice(0, WATCHED).map((found) => [keyOf(found), found]));
    for (const [key, entry] of this.entries) if (!newest.has(key) && !entry.wasOpened) this.forget(key);
    this.tell({
      kind: 'listed',
      older: all.filter((found) => !this.entries.has(keyOf(found)) && !newest.has(keyOf(found))).length,
    });
    await this.checkProcesses();
    for (const [key, found] of newest) {
      const entry = this.entryOf(found);
      if (entry.found?.modifiedAt === found.modifiedAt) continue;
      entry.found = found;
      entry.isNew ||= !seen.has(key);
      seen.add(key);
      await this.readQuietly(entry);
    }
  }

  private changed(path: string): void {
    const isRuleEdit = path === ruleEditsFolder() || (isInside(ruleEditsFolder(), path) && path.endsWith('.json'));
    const touched = [...this.entries.values()].filter(({ location }) => isRuleEdit || isInside(path, location.path));
    for (const entry of touched) entry.readSoon();
    if (touched.some(({ location }) => location.path === path && location.key === undefined)) return;
    // Reading a database touches its `-shm` file and may make an empty log, which must not start another read.
    const stats = path.endsWith('-shm') ? undefined : statSync(path, { throwIfNoEntry: false });
    if (stats && (stats.isDirectory() || stats.size > 0)) this.scanSoon();
  }

  private entryOf({ path, key }: Location): Entry {
    const location = key === undefined ? { path } : { path, key };
    const entry: Entry = this.entries.get(keyOf(location)) ?? {
      location,
      wasOpened: false,
      isNew: false,
      reads: Promise.resolve(),
      readSoon: paced(200, () => this.readQuietly(entry)),
    };
    this.entries.set(keyOf(location), entry);
    this.folders.watchFile(path);
    return entry;
  }

  /** Reads wait for each other, so that an older reading never arrives after a newer one. */
  private read(entry: Entry): Promise<void> {
    const next = (): Promise<void> => this.readNow(entry);
    return (entry.reads = entry.reads.then(next, next));
  }

  private async readNow(entry: Entry): Promise<void> {
    if (this.isStopped) return;
    const { location, found } = entry;
    try {
      const session = await watchSession(location, { cwd: found?.cwd ?? this.scope.folders?.[0] });
      const ruleEdits = await ruleEditsOf(session.agent.id, session.ledger.session.id);
      const modifiedAt = (location.key && found?.modifiedAt) || statSync(location.path).mtimeMs;
      await this.checkProcesses();
      if (this.entries.get(keyOf(location)) !== entry) return;
      const facts = { agent: session.agent.id, modifiedAt, isLocal: found !== undefined, isNew: entry.isNew };
      // The editor forgets a tree's rows while it redraws them, and a click then loses its row: so never for nothing.
      const digest = digestOf(JSON.stringify([session.ledger, session.skipped, ruleEdits, modifiedAt, facts.isLocal]));
      if (digest !== entry.told) this.tell({ kind: 'read', reading: { ...session, ...facts } });
      [entry.told, entry.isNew] = [digest, false];
    } catch (error) {
      entry.told = undefined;
      this.tell({ kind: 'gone', key: keyOf(location) });
      // The entry stays, because a file that is being replaced is back in a moment.
      if (found) entry.found = { ...found, modifiedAt: 0 };
      throw error;
    }
  }

  private async readQuietly(entry: Entry): Promise<void> {
    await this.read(entry).catch((error: unknown) => {
      if (!(error instanceof DistillError && error.code === 'not-found')) this.warn('A session cannot be read', error);
    });
  }

  private forget(key: string): void {
    this.entries.delete(key);
    this.tell({ kind: 'gone', key });
  }

  private warn(what: string, error: unknown): void {
    this.tell({ kind: 'warning', message: `${what}: ${messageOf(error)}` });
  }
}
