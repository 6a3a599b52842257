import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { SessionFacts } from '../../ledger/ledger';
import type { Agent, CompactionPoint } from '../agent';
import { numberOf, objectOf } from '../json';
import { settingsAt } from '../settings';
import { database, hasSqlite } from './database';
import { databasePath, dataFolder, findSessions } from './find';
import { exportedSession } from './session';

/** opencode never sets more than this aside for the reply. */
const MOST_OUTPUT = 32_000;

export const opencode: Agent = {
  id: 'opencode',
  name: 'opencode',
  formats: [exportedSession, database],
  roots: () => [dataFolder()],
  find: findSessions,
  compactionPoint(session, _context, past) {
    const tokens = past.findLast(({ trigger }) => trigger === 'auto')?.before;
    return configuredPoint(session) ?? (tokens ? { tokens, basis: 'where this session last compacted' } : undefined);
  },
  limitation: () =>
    !hasSqlite() && existsSync(databasePath())
      ? {
          what: 'This Node has no SQLite, so its sessions cannot be read.',
          fix: 'Run `distill connect opencode`, or use Node 22.13 or later.',
        }
      : undefined,
  caller: (env) => (env.OPENCODE ? {} : undefined),
  terminal: { program: 'opencode', promptArguments: (text) => ['--prompt', text], compact: '/compact', clear: '/new' },
  skillFolders: {
    project: ['.agents/skills', '.opencode/skills', '.claude/skills'],
    user: ['.agents/skills', '.config/opencode/skills', '.opencode/skills', '.claude/skills'],
  },
};

/** A model's limits are in the settings or in opencode's cached catalogue, and never in the session. */
function configuredPoint({ model = '', cwd }: SessionFacts): CompactionPoint | undefined {
  const [provider = '', ...name] = model.split('/');
  const { XDG_CONFIG_HOME, XDG_CACHE_HOME } = process.env;
  const folders = [...(cwd ? [cwd] : []), join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode')];
  const settings = folders.flatMap((folder) => [join(folder, 'opencode.json'), join(folder, 'opencode.jsonc')]);
  for (const path of [...settings, join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'opencode/models.json')]) {
    const file = settingsAt(path);
    const { models } = objectOf(objectOf(file.provider ?? file)[provider]);
    const limit = objectOf(objectOf(objectOf(models)[name.join('/')]).limit);
    const window = numberOf(limit.context);
    const tokens = (window ?? 0) - Math.min(numberOf(limit.output) || MOST_OUTPUT, MOST_OUTPUT);
    if (tokens > 0) return { tokens, window, basis: "the model's window less its room for output" };
  }
  return undefined;
}
