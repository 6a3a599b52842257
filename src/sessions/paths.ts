import { posix } from 'node:path';
import { pathOfUri } from '../agents/uri';

/** Whether a path is the folder or lies below it, whichever system wrote them. Either may be a URI. */
export function liesIn(folder: string, path: string): boolean {
  return comparable(path).startsWith(comparable(folder));
}

/** Windows ignores letter case and takes either slash; macOS writes accents as separate characters. */
function comparable(place: string): string {
  const path = pathOfUri(place).normalize('NFC');
  const isWindows = /^(?:[a-z]:(?:[\\/]|$)|\\\\)/i.test(path);
  return posix.normalize(
    `${
      isWindows
        ? path
            .replace(/^\\\\\?\\/, '')
            .replaceAll('\\', '/')
            .toLowerCase()
        : path
    }/`,
  );
}
