import { join } from 'node:path';
import type { Agent } from '../agent';
import { eventLog } from './events';
import { copilotHome, findSessions, runningSessions } from './find';

const SHARE_OF_PROMPT_LIMIT = 0.8;

export const copilot: Agent = {
  id: 'copilot',
  name: 'Copilot CLI',
  formats: [eventLog],
  roots: () => [join(copilotHome(), 'session-state')],
  find: findSessions,
  compactionPoint: (_session, { window }) =>
    window
      ? { tokens: Math.round(window * SHARE_OF_PROMPT_LIMIT), window, basis: "80% of the model's prompt limit" }
      : undefined,
  running: runningSessions,
  caller: (env) => (env.COPILOT_CLI ? { session: env.COPILOT_AGENT_SESSION_ID } : undefined),
  terminal: { program: 'copilot', promptArguments: (prompt) => ['-i', prompt], compact: '/compact', clear: '/clear' },
  skillFolders: {
    project: ['.agents/skills', '.github/skills', '.claude/skills'],
    user: ['.agents/skills', '.copilot/skills'],
  },
};
