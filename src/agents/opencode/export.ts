import { join } from 'node:path';
import { learnSecrets, redact } from '../../secrets/redact';
import { writePrivate } from '../../store/files';
import type { JsonObject } from '../agent';
import { objectOf, stringOf } from '../json';
import { exportFolder } from './find';

/** Stores a session that the plugin has handed over, redacted, and returns the file's path. */
export async function storeExport({ info, messages }: JsonObject): Promise<string> {
  const { id, directory, ...others } = objectOf(info);
  if (!/^\w{1,100}$/.test(stringOf(id) ?? '')) throw new Error('its session has no id');
  const known: string[] = [];
  // A secret may be used before it is named, so all are learned first.
  JSON.stringify(messages, (_key, value: unknown) => {
    if (typeof value === 'string') learnSecrets(value, known);
    return value;
  });
  const text = JSON.stringify({ info: { id, directory, ...others }, messages }, (key, value: unknown) =>
    typeof value === 'string' && key !== 'directory' ? redact(value, known) : value,
  );
  const path = join(exportFolder(), `${stringOf(id)}.json`);
  await writePrivate(path, text);
  return path;
}
