import type { Command, Statement } from 'unbash';

/** A loop, a condition, a group or a pipe: a command in it does something else when it is run alone. */
export type Construct = Exclude<Statement['command'], Command>;

/** Where the syntax tree keeps the commands under a node. */
const BRANCHES = ['command', 'commands', 'clause', 'then', 'elif', 'else', 'items', 'body'];

export function commandsWithin(node: object): Command[] {
  const members = node as Record<string, unknown>;
  if (members.type === 'Command') return [node as Command];
  const children = BRANCHES.flatMap((branch) => members[branch]);
  return children.flatMap((child) => (typeof child === 'object' && child ? commandsWithin(child) : []));
}

/** True where it reads no inline text, and no variable but those of its own `for` loops. */
export function isSelfContained(text: string): boolean {
  const own = [...text.matchAll(/\bfor (\w+) in /g)].map(([, name]) => name);
  return !text.includes('<<') && [...text.matchAll(/\$\{?(\w*)/g)].every(([, name]) => own.includes(name));
}
