const ABSOLUTE = /^(?:[/~\\]|[A-Za-z]:[\\/]|[a-z-]+:\/\/)/;
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev\/shm)\/|[\\/]AppData[\\/]Local[\\/]Temp[\\/]/i;

/** A transcript's paths belong to the machine that wrote it, so they are joined as text. */
export function resolvePath(path: string, folder: string | undefined): string {
  if (!folder || ABSOLUTE.test(path)) return path;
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
  const prefix = `${comparable(folder).replace(/\/$/, '')}/`;
  return comparable(path).startsWith(prefix) ? comparable(path).slice(prefix.length) : undefined;
}

/** A project that itself lives in a temporary folder is no scratch. */
export function isScratch(path: string, project: string | undefined): boolean {
  return TEMPORARY.test(path) && pathWithin(path, project) === undefined;
}

function comparable(path: string): string {
  return path.replaceAll('\\', '/').replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}
