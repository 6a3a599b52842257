import { unescape } from 'node:querystring';

/** The path in a `file:` or remote URI, whichever system wrote it. A plain path is returned as it is. */
export function pathOfUri(uri: string): string {
  const path = /^[a-z][\w+-]+:\/\/[^/]*([^?#]*)/i.exec(uri)?.[1];
  return path === undefined ? uri : withoutSlashBeforeDrive(unescape(path));
}

export function withoutSlashBeforeDrive(path: string): string {
  return path.replace(/^\/(?=[a-z]:)/i, '');
}
