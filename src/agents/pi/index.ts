import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Agent } from '../agent';
import { findByHeader, firstRecordOf, pathsTwoDeep, type Header } from '../discovery';
import { stringOf } from '../json';
import { sessionTree } from './session';

export const pi: Agent = {
  id: 'pi',
  name: 'pi',
  formats: [sessionTree],
  roots: () => [sessionsFolder()],
  async find(scope) {
    const paths = (await pathsTwoDeep(sessionsFolder())).filter((path) => path.endsWith('.jsonl'));
    return findByHeader('pi', paths, scope, headerOf);
  },
  // The session records neither the model's window nor why it was compacted.
  compactionPoint(_session, _context, past) {
    const tokens = Math.max(0, ...past.map(({ before }) => before ?? 0));
    return tokens > 0 ? { tokens, basis: 'the most that this session held before a compaction' } : undefined;
  },
  terminal: { program: 'pi', promptArguments: (prompt) => [prompt], compact: '/compact', clear: '/new' },
  skillFolders: { project: ['.agents/skills', '.pi/skills'], user: ['.agents/skills', '.pi/agent/skills'] },
};

function sessionsFolder(): string {
  return join(process.env.PI_CODING_AGENT_DIR || join(homedir(), '.pi/agent'), 'sessions');
}

async function headerOf(path: string): Promise<Header | undefined> {
  const header = (await firstRecordOf(path)) ?? {};
  const id = stringOf(header.id);
  return id ? { id, cwd: stringOf(header.cwd) } : undefined;
}
