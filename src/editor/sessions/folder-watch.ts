import { existsSync, readdirSync, watch, type FSWatcher } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { hasCode } from '../../errors';
import { isInside } from '../../store/files';

const DEPTH = 3;
const FOLDERS_PER_ROOT = 500;
/** On Linux a recursive watch costs one watch for every file, so there the folders are watched one by one. */
const HAS_RECURSIVE_WATCH = process.platform !== 'linux';

/** Reports changes below some roots, which may not exist yet and may be deleted and made again. It never polls. */
export class FolderWatch {
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly files = new Set<string>();
  private roots: string[] = [];

  constructor(
    private readonly onChange: (path: string) => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  watchRoots(roots: string[]): void {
    this.close();
    this.roots = roots;
    for (const root of roots) this.watchRoot(root);
    for (const file of this.files) this.watchFile(file);
  }

  /** For a file that lies outside the roots, or past their limits. */
  watchFile(path: string): void {
    this.files.add(path);
    this.watchFolder(dirname(path));
  }

  close(below?: string): void {
    for (const [folder, watcher] of this.watchers) {
      if (below !== undefined && !isInside(below, folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
  }

  private watchRoot(root: string): void {
    for (const folder of foldersLeadingTo(root)) this.watchFolder(folder);
    this.watchTree(root, DEPTH);
  }

  /** Each folder is watched before it is listed, so nothing can appear unseen. Dated folders go newest first. */
  private watchTree(top: string, depth: number): void {
    const queue = [{ folder: top, depth }];
    for (const { folder, depth } of queue) {
      this.watchFolder(folder);
      if (HAS_RECURSIVE_WATCH || depth === 0 || queue.length >= FOLDERS_PER_ROOT) continue;
      const entries = this.unlessGone(() => readdirSync(folder, { withFileTypes: true })) ?? [];
      const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
      for (const name of names
        .sort()
        .reverse()
        .slice(0, FOLDERS_PER_ROOT - queue.length)) {
        queue.push({ folder: join(folder, name), depth: depth - 1 });
      }
    }
  }

  private watchFolder(folder: string): void {
    if (this.watchers.has(folder)) return;
    const recursive = HAS_RECURSIVE_WATCH && this.roots.includes(folder);
    // The trailing separator makes the call fail for a file.
    const watcher = this.unlessGone(() =>
      watch(folder + sep, { recursive }, (type, name) => this.changed(join(folder, name ?? ''), type === 'rename')),
    );
    if (watcher) this.watchers.set(folder, watcher.on('error', this.onError));
  }

  private changed(path: string, cameOrWent: boolean): void {
    const root = this.roots.find((it) => isInside(it, path));
    const rootsBelow = this.roots.filter((it) => isInside(path, it));
    if (cameOrWent && (root || rootsBelow.length > 0)) {
      if (this.watchers.has(path)) this.close(path);
      for (const it of rootsBelow) this.watchRoot(it);
      const depth = root ? DEPTH - relative(root, path).split(sep).length : -1;
      if (depth >= 0 && !HAS_RECURSIVE_WATCH) this.watchTree(path, depth);
    }
    if (root || this.files.has(path) || (cameOrWent && rootsBelow.length > 0)) this.onChange(path);
  }

  private unlessGone<Value>(work: () => Value): Value | undefined {
    try {
      return work();
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) this.onError(error);
      return undefined;
    }
  }
}

/** From the home folder down, or for a root elsewhere from the nearest folder that exists. */
function foldersLeadingTo(root: string): string[] {
  const parent = dirname(root);
  const isTop = isInside(homedir(), parent) ? parent === homedir() : existsSync(parent) || parent === root;
  return isTop ? [parent] : [...foldersLeadingTo(parent), parent];
}
