import { win32 } from 'node:path';
import type { Agent } from '../../agents/agent';
import { agents } from '../../agents/list';

/** Programs that only start the one named after them. */
const LAUNCHERS = new Set(['env', 'exec', 'command', 'time', 'npx', 'bunx', 'pnpm', 'dlx', 'node', '&']);
const LONGEST_READ = 2000;

/** The agent that a command line ends by starting, such as `cd app && NAME=value /opt/bin/agent --resume`. */
export function agentStartedBy(commandLine: string): Agent | undefined {
  const commands: string[][] = [[]];
  for (const word of commandLine.slice(0, LONGEST_READ).match(/&&|;|(?:"[^"]*"|'[^']*'|[^\s;&"'])+|&/g) ?? []) {
    if (word === '&&' || word === ';') commands.push([]);
    else commands.at(-1)?.push(word.replace(/["']/g, ''));
  }
  const program = commands.at(-1)?.find((word) => !LAUNCHERS.has(word) && !/^(?:-|\w+=)/.test(word)) ?? '';
  const name = win32.basename(program).replace(/(?:\.(?:exe|cmd|ps1|[cm]?js)|@[\w.]+)$/i, '');
  return agents.find(({ terminal }) => terminal?.program === name);
}
