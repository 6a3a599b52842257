import { join } from 'node:path';
import { DistillError } from '../errors';
import { readJson, readText, writePrivate } from './files';
import type { Project } from './project';
import schema from './settings.schema.json';

export type SettingKey = keyof typeof schema;

/** Keys are as in the editor, without `distill.`. An untrusted workspace runs no git, gate or model. */
export type Settings = {
  [Key in SettingKey]: Key extends keyof Narrowed ? Narrowed[Key] : (typeof schema)[Key]['default'];
} & { trusted: boolean };

/** The types that an imported JSON file is too wide to give. */
interface Narrowed {
  'checkpoint.mode': 'focused' | 'comprehensive' | 'minimal';
  'save.sync': 'none' | 'commit' | 'push';
  'model.provider': '' | 'editor' | 'agent' | 'openai-compatible';
  'skills.targetRoot': 'project' | 'user';
  'agents.paths': Record<string, string>;
}

interface Definition {
  type: string;
  default: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
}

export const settingKeys = Object.keys(schema) as SettingKey[];

/** What the editor last mirrored for the project; without that, the defaults, and trusted. */
export async function loadSettings(project: Project): Promise<Settings> {
  const path = settingsFile(project);
  const values = (await readJson(path)) ?? {};
  if (!isRecord(values)) throw new DistillError('settings', `${path} must hold a JSON object.`);
  return settingsFrom(values, path);
}

/** Fills in the defaults, and refuses a value that the schema does not allow. `origin` is named in the message. */
export function settingsFrom(values: Record<string, unknown>, origin = 'the settings'): Settings {
  const definitions: Record<string, Definition> = { ...schema, trusted: { type: 'boolean', default: true } };
  const entries = Object.entries(definitions).map(([key, definition]) => {
    const value = values[key] ?? definition.default;
    const expected = unmetExpectation(definition, value);
    if (expected) throw new DistillError('settings', `distill.${key} in ${origin} must be ${expected}.`);
    return [key, value];
  });
  return Object.fromEntries(entries) as Settings;
}

/** Writes the settings where the command line and hooks read them. */
export async function mirrorSettings(project: Project, settings: Partial<Settings>): Promise<void> {
  const path = settingsFile(project);
  const text = `${JSON.stringify(settings, undefined, 2)}\n`;
  if ((await readText(path)) !== text) await writePrivate(path, text);
}

export function settingsFile(project: Project): string {
  return join(project.folder, 'settings.json');
}

function unmetExpectation(definition: Definition, value: unknown): string | undefined {
  const { type, enum: choices, minimum = 0, maximum } = definition;
  if (choices) {
    return choices.includes(value as string) ? undefined : `one of ${choices.map((name) => `"${name}"`).join(', ')}`;
  }
  if (type === 'string') return typeof value === 'string' ? undefined : 'text';
  if (type === 'boolean') return typeof value === 'boolean' ? undefined : 'true or false';
  if (type === 'array') return Array.isArray(value) ? undefined : 'a list';
  if (type === 'object') {
    const fits = isRecord(value) && Object.values(value).every((member) => typeof member === 'string');
    return fits ? undefined : 'an object whose values are text';
  }
  const isInRange = typeof value === 'number' && value >= minimum && value <= (maximum ?? Infinity);
  if (isInRange && (type === 'number' || Number.isInteger(value))) return undefined;
  return `a ${type === 'integer' ? 'whole ' : ''}number from ${minimum} ${maximum ? `to ${maximum}` : 'up'}`;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
