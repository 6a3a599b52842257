import { createHash } from 'node:crypto';
import { DistillError } from '../errors';
import { parseJson, readText } from './files';

const SEAL = /^\{"checksum":"([0-9a-f]{16})",/;

/** The text of a file that only we write. Its checksum lets damage be named, rather than fail somewhere deep inside. */
export function sealed(content: object): string {
  const members = JSON.stringify(content).slice(1);
  return `{"checksum":"${digestOf(members)}",${members}\n`;
}

/** Undefined when there is no such file. One without a checksum is taken as it is. */
export async function readSealed<Shape>(path: string): Promise<Shape | undefined> {
  const text = (await readText(path))?.trim();
  if (text === undefined) return undefined;
  const [seal, checksum] = SEAL.exec(text) ?? [];
  if (!seal) return parseJson(text, path) as Shape;
  const members = text.slice(seal.length);
  if (digestOf(members) === checksum) return parseJson(`{${members}`, path) as Shape;
  throw new DistillError('bad-input', `${path} is damaged; delete it, or its "checksum" if you changed it on purpose.`);
}

export function digestOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 16);
}
