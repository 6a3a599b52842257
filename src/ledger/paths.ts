const ABSOLUTE = /^(?:[/~\\]|[A-Za-z]:[\\/]|[a-z-]+:\/\/)/;
const GIT_LOCK = /[\\/]\.git[\\/](?:[\w-]{1,40}[\\/]){0,2}(?:index|HEAD|config)\.lock$/;
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev\/shm)\/|[\\/]AppData[\\/]Local[\\/]Temp[\\/]/i;
/** Windows, also from WSL, and the home folders of macOS. */
const IGNORES_CASE = /^(?:[A-Za-z]:[\\/]|\/Users\/|\/mnt\/[a-z]\/)/;

export function isAbsolute(path: string): boolean {
  return ABSOLUTE.test(path);
}

/** A transcript's paths belong to the machine that wrote it, so they are joined as text. */
export function resolvePath(path: string, folder: string | undefined): string {
  if (!folder || isAbsolute(path)) return path;
  const separator = folder.includes('\\') ? '\\' : '/';
  const parts = folder.split(/[\\/]/);
  for (const part of path.split(/[\\/]/)) {
    if (part === '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return parts.join(separator);
}

/** The path below `folder`, with forward slashes, or undefined when it lies elsewhere. */
export function pathWithin(path: string, folder: string | undefined): string | undefined {
  if (!folder) return undefined;
  const prefix = prefixOf(folder);
  const isWithin = fileKeyOf(withSlashes(path.slice(0, prefix.length))) === fileKeyOf(prefix);
  return isWithin ? withSlashes(path.slice(prefix.length)) : undefined;
}

/** Gives a function that finds the entries whose folder a path lies within, in a time that their number does not change. */
export function enclosingAmong<Entry>(entries: Entry[], folderOf: (entry: Entry) => string): (path: string) => Entry[] {
  const byPrefix = new Map<string, Entry[]>();
  for (const entry of entries) {
    const key = fileKeyOf(prefixOf(folderOf(entry)));
    if (folderOf(entry)) byPrefix.set(key, [...(byPrefix.get(key) ?? []), entry]);
  }
  return (path) => {
    const key = byPrefix.size > 0 ? fileKeyOf(withSlashes(path)) : '';
    return [...key.matchAll(/\//g)].flatMap(({ index }) => byPrefix.get(key.slice(0, index + 1)) ?? []);
  };
}

/** The same for every spelling of one file's path. */
export function fileKeyOf(path: string): string {
  return IGNORES_CASE.test(path) ? withSlashes(path).toLowerCase() : path;
}

/** A project that itself lives in a temporary folder is no scratch. Git's lock files always are. */
export function isScratch(path: string, project: string | undefined): boolean {
  return GIT_LOCK.test(path) || (TEMPORARY.test(path) && pathWithin(path, project) === undefined);
}

function prefixOf(folder: string): string {
  return `${withSlashes(folder).replace(/\/$/, '')}/`;
}

function withSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}
