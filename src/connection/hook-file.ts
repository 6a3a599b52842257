import { getNodeValue, type Node } from 'jsonc-parser';
import type { JsonObject } from '../agents/agent';
import type { Connector } from '../agents/connector';
import { objectOf } from '../agents/json';
import { readExactly } from '../store/files';
import { append, member, parseSettings, refusal, remove, replace } from './json-splice';
import { hookCommand, isHookCommand, launcherPath } from './launcher';

export function readHookFile(path: string): Promise<string | undefined> {
  return readExactly(path, 2);
}

/** The agent's file with our hooks in it. One that is there already keeps its place, on which trust may depend. */
export function withHooks(connector: Connector, before: string | undefined): string {
  const { installation, id } = connector;
  if (installation.kind === 'plugin') return installation.source(launcherPath());
  const path = connector.file();
  const command = hookCommand(id);
  let text = before?.trim() ? before : `${JSON.stringify(installation.ownFile ?? {}, undefined, 2)}\n`;
  for (const [event, entry] of Object.entries(installation.entries(command))) {
    const root = parseSettings(text, path);
    const hooks = member(root, 'hooks');
    const entries = member(hooks, event);
    const [ours] = ourCommandsIn(entries, id);
    if (!hooks) text = append(text, root, { [event]: [entry] }, 'hooks');
    else if (hooks.type !== 'object') throw refusal(text, path, hooks.offset, 'has "hooks" that is no object');
    else if (!entries) text = append(text, hooks, [entry], event);
    else if (entries.type !== 'array') throw refusal(text, path, entries.offset, `has "${event}" that is no list`);
    else if (!ours) text = append(text, entries, entry);
    else if (ours.value !== command) text = replace(text, ours, command);
  }
  return text;
}

/** The agent's file without our hooks; undefined when the file is ours and nothing else is left in it. */
export function withoutHooks(connector: Connector, before: string | undefined): string | undefined {
  const { installation, id } = connector;
  if (installation.kind === 'plugin' || before === undefined) return undefined;
  let text = before;
  while (text.trim()) {
    const [ours] = ourCommandsIn(member(parseSettings(text, connector.file()), 'hooks'), id);
    if (!ours?.parent?.parent) break;
    text = remove(text, withEmptiedParents(text, ours.parent.parent));
  }
  return text.replace(/\s/g, '') === JSON.stringify(installation.ownFile) ? undefined : text;
}

export function settingsIn(connector: Connector, text: string): JsonObject {
  return connector.installation.kind === 'settings'
    ? objectOf(getNodeValue(parseSettings(text, connector.file())))
    : {};
}

/** The `command` values of ours at or below a node. */
function ourCommandsIn(node: Node | undefined, agent: string): Node[] {
  if (node?.parent?.type === 'property' && isHookCommand(node.value, agent)) return [node];
  return (node?.children ?? []).flatMap((child) => ourCommandsIn(child, agent));
}

/** The hook, or the outermost group, event or `hooks` object that holds nothing else, not even a comment. */
function withEmptiedParents(text: string, node: Node): Node {
  const slot = node.parent?.type === 'property' ? node.parent : node;
  const holder = slot.parent;
  if (!holder?.parent) return node;
  const others = (holder.children ?? []).filter((child) => child !== slot);
  const isGroup = member(holder, 'hooks') === node && holder.parent.type === 'array';
  if (isGroup) return withEmptiedParents(text, holder);
  const around =
    text.slice(holder.offset, slot.offset) + text.slice(slot.offset + slot.length, holder.offset + holder.length);
  return others.length === 0 && !around.includes('/') ? withEmptiedParents(text, holder) : node;
}
