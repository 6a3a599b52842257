import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Settings } from '../store/settings';
import type { Agent } from './agent';

/** The full path of an agent's program: the one in the settings, else the first on the PATH. */
export function programOf(agent: Agent, settings: Settings): string | undefined {
  const name = agent.terminal?.program;
  if (!name) return undefined;
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  // A relative entry of the PATH would let a repository supply the program.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const candidates = folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending)));
  return settings['agents.paths'][agent.id] || candidates.find((path) => existsSync(path));
}
