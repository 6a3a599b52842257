import { digestOf } from './digest';

/** A digest of the source, set by the build: another build may fold the same events differently. */
declare const BUILD_ID: string;

export const build = BUILD_ID;

/** One line of JSON behind a checksum. */
export function seal(value: object): string {
  const json = JSON.stringify(value);
  return `${digestOf(build, json)} ${json}`;
}

/** Undefined for a line that is damaged, or that another build sealed. */
export function unseal(line: Buffer): unknown {
  const space = line.indexOf(' ');
  const json = line.subarray(space + 1);
  return line.toString('latin1', 0, space) === digestOf(build, json) ? JSON.parse(json.toString()) : undefined;
}
