const ABSOLUTE = /^(?:[/~\\]|[A-Za-z]:[\\/]|[a-z-]+:\/\/)/;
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
  const prefix = `${withSlashes(folder).replace(/\/$/, '')}/`;
  const isWithin = fileKeyOf(withSlashes(path.slice(0, prefix.length))) === fileKeyOf(prefix);
  return isWithin ? withSlashes(path.slice(prefix.length)) : undefined;
}

/** The same for every spelling of one file's path. */
export function fileKeyOf(path: string): string {
  return IGNORES_CASE.test(path) ? withSlashes(path).toLowerCase() : path;
}

/** A project that itself lives in a temporary folder is no scratch. */
export function isScratch(path: string, project: string | undefined): boolean {
  return TEMPORARY.test(path) && pathWithin(path, project) === undefined;
}

function withSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}
