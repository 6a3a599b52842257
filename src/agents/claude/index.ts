import type { Agent } from '../agent';
import { compactionPoint } from './compaction-point';
import { find, projectsFolder, running } from './find';
import { claudeFormat } from './format';

export const claude: Agent = {
  id: 'claude',
  name: 'Claude Code',
  formats: [claudeFormat],
  roots: () => [projectsFolder()],
  find,
  compactionPoint,
  running,
  caller: (env) => (env.CLAUDECODE || env.CLAUDE_CODE_SESSION_ID ? { session: env.CLAUDE_CODE_SESSION_ID } : undefined),
  terminal: { program: 'claude', promptArguments: (prompt) => ['--', prompt], compact: '/compact', clear: '/clear' },
  skillFolders: { project: ['.claude/skills'], user: ['.claude/skills'] },
};
