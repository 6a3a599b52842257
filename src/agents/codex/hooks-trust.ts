import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { DistillError } from '../../errors';
import { readText } from '../../store/files';
import { realPathOf } from '../../store/project';
import type { JsonObject } from '../agent';
import type { Obstacle } from '../connector';
import { objectOf, objectsOf } from '../json';

/** Reads what the user answered in Codex's review of hooks. Granting trust is left to them. */
export async function trustObstacle(
  file: string,
  settings: JsonObject,
  isOurs: (hook: JsonObject) => boolean,
): Promise<Obstacle | undefined> {
  const config = await readConfig(join(dirname(file), 'config.toml'));
  if (objectOf(config.features).hooks === false) {
    return { kind: 'switched-off', what: 'Hooks are switched off.', fix: 'Remove `features.hooks` from config.toml.' };
  }
  const answers = objectOf(objectOf(config.hooks).state);
  for (const [name, groups] of Object.entries(objectOf(settings.hooks))) {
    const event = name.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    for (const [groupIndex, group] of objectsOf(groups).entries()) {
      for (const [index, hook] of objectsOf(group.hooks).entries()) {
        if (!isOurs(hook)) continue;
        const place = `${event}:${groupIndex}:${index}`;
        const answer = objectOf(answers[`${file}:${place}`] ?? answers[`${realPathOf(file)}:${place}`]);
        if (answer.enabled === false) {
          return { kind: 'switched-off', what: `The ${name} hook is off.`, fix: 'Switch it on with /hooks in Codex.' };
        }
        if (answer.trusted_hash !== hashOf(event, hook)) {
          return { kind: 'untrusted', what: 'The hooks are not trusted yet.', fix: 'Start Codex and accept them.' };
        }
      }
    }
  }
  return undefined;
}

/** Codex hashes the definition as compact JSON with sorted keys. */
function hashOf(event: string, { command, timeout = 600, type }: JsonObject): string {
  const definition = { event_name: event, hooks: [{ async: false, command, timeout, type }] };
  return `sha256:${createHash('sha256').update(JSON.stringify(definition)).digest('hex')}`;
}

async function readConfig(path: string): Promise<JsonObject> {
  try {
    return parse((await readText(path)) ?? '');
  } catch (error) {
    if (error instanceof TomlError) throw new DistillError('settings', `${path} does not parse at line ${error.line}.`);
    throw error;
  }
}
