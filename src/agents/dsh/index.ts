import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Agent } from '../agent';
import { compressed } from '../compressed';
import { findByHeader, firstRecordOf, pathsTwoDeep, type Header } from '../discovery';
import { stringOf } from '../json';
import { sessionLog } from './log';

const SHARE_OF_WINDOW = 0.8;

export const dsh: Agent = {
  id: 'dsh',
  name: 'DeepSeek Harness',
  formats: [compressed(sessionLog), sessionLog],
  roots: () => [sessionsFolder()],
  async find(scope) {
    const folders = await pathsTwoDeep(sessionsFolder());
    const paths = folders.flatMap((folder) => [join(folder, 'session.jsonl.zstd'), join(folder, 'session.jsonl')]);
    return findByHeader('dsh', paths, scope, headerOf);
  },
  compactionPoint: (_session, { window }) =>
    window ? { tokens: Math.round(window * SHARE_OF_WINDOW), window, basis: "80% of the model's window" } : undefined,
  skillFolders: { project: ['.agents/skills', '.dsh/skills'], user: ['.agents/skills', '.dsh/skills'] },
};

function sessionsFolder(): string {
  return join(process.env.DSH_HOME || join(homedir(), '.dsh'), 'sessions');
}

async function headerOf(path: string): Promise<Header | undefined> {
  const header = (await firstRecordOf(path)) ?? {};
  const id = stringOf(header.id);
  return id ? { id, cwd: stringOf(header.cwd), isSubagent: header.origin === 'subagent' } : undefined;
}
