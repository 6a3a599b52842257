import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf } from '../../src/store/project';
import { mirrorSettings, settingsFrom } from '../../src/store/settings';
import { ClaudeTranscript } from './claude-transcript';

export const MARKED = 'metadata:\n  distilled-by: session-distiller\n';

export const skillText = (name, { description = `About ${name}.`, body = `Steps of ${name}.`, more = '' } = {}) =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n\n${body}\n`;

export const RELEASE_NOTES = {
  action: 'create',
  name: 'write-release-notes',
  description: 'Writes release notes from the merged pull requests.',
  whenToUse: 'Use when a version is about to be tagged.',
  content: '# Release notes\n\n1. Group the changes by audience.\n2. Put breaking changes first.',
};

/** The library of a folder, with these settings also mirrored for the command line. */
export async function libraryIn(folder, values = {}) {
  const project = projectOf(folder);
  await mirrorSettings(project, values);
  return { project, settings: settingsFrom(values) };
}

/** A project's `number`th session, on a day of its own. */
export function sessionIn(cwd, number = 1) {
  return new ClaudeTranscript({
    cwd,
    id: `5e551011-0000-4000-8000-00000000000${number}`,
    start: `2026-03-0${number}T09:00:00Z`,
  });
}

export function chat(transcript, ...prompts) {
  for (const prompt of prompts) transcript.human(prompt).reply('Done.');
  return transcript;
}

/** Every file's bytes and every link's target under a folder. */
export function contentsOf(folder, prefix = '') {
  return Object.fromEntries(
    (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
      const path = join(folder, name);
      if (lstatSync(path).isSymbolicLink()) return [[prefix + name, `-> ${readlinkSync(path)}`]];
      if (lstatSync(path).isDirectory()) return Object.entries(contentsOf(path, `${prefix}${name}/`));
      return [[prefix + name, readFileSync(path, 'latin1')]];
    }),
  );
}
