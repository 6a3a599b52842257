import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, extname, join, resolve } from 'node:path';
import type { Found, Scope } from '../agent';
import { foundAt, headOf, pathsIn, ranIn } from '../discovery';
import { parseObject, stringOf } from '../json';
import { pathOfUri } from '../uri';

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium'];
const UNUSED_CHAT_BYTES = 32 * 1024;

/** The editor names its own window's folders. The command line looks in every workspace's storage. */
export async function findChats(scope: Scope): Promise<Found[]> {
  const found: Found[] = [];
  for (const folder of scope.editorStorage ?? (await chatFolders())) {
    const cwd = (await workspaceOf(folder)) ?? (scope.editorStorage && scope.folders?.[0]);
    if (!scope.editorStorage && !ranIn(scope, cwd)) continue;
    const paths = await pathsIn(folder);
    for (const path of paths) {
      const isLive = path.endsWith('.jsonl') || (path.endsWith('.json') && !paths.includes(`${path}l`));
      if (!isLive || (await isUnused(path))) continue;
      found.push(...(await foundAt('vscode', path, { id: basename(path, extname(path)), cwd })));
    }
  }
  return found;
}

/** A hook is given Copilot's own transcript, which has no output or token counts. This is the chat it belongs to. */
export function chatSessionBeside(transcript: string, id: string): string | undefined {
  const folder = resolve(transcript, '../../../chatSessions');
  return ['jsonl', 'json'].map((ending) => join(folder, `${basename(id)}.${ending}`)).find(existsSync);
}

/** The folder of the window that keeps its chats in `chatFolder`. */
export async function workspaceOf(chatFolder: string): Promise<string | undefined> {
  if (basename(chatFolder) !== 'chatSessions') return undefined;
  const about = await headOf(join(dirname(chatFolder), 'workspace.json'), 8192);
  const uri = stringOf(parseObject(about.toString())?.folder);
  return uri && pathOfUri(uri);
}

/** The editor stores a chat as soon as its view opens. */
async function isUnused(path: string): Promise<boolean> {
  const head = await headOf(path, UNUSED_CHAT_BYTES);
  return head.length < UNUSED_CHAT_BYTES && !head.includes('"requestId"');
}

async function chatFolders(): Promise<string[]> {
  const data = [...EDITORS.map((name) => join(settingsHome(), name)), join(homedir(), '.local/share/code-server')];
  const workspaces = await Promise.all(data.map((folder) => pathsIn(join(folder, 'User/workspaceStorage'))));
  return workspaces.flat().map((workspace) => join(workspace, 'chatSessions'));
}

function settingsHome(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData/Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}
