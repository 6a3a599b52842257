import type { Agent } from '../agent';
import { findChats } from './find';
import { chatDocument, chatLog } from './formats';

/** Compaction in the background starts between 78% and 82% of the model's prompt limit. */
const SHARE_OF_PROMPT_LIMIT = 0.8;

export const vscodeChat: Agent = {
  id: 'vscode',
  name: 'VS Code Chat',
  formats: [chatLog, chatDocument],
  roots: (scope) => scope.editorStorage ?? [],
  find: findChats,
  compactionPoint(_session, { window, promptLimit }) {
    const limit = promptLimit ?? window;
    if (!limit) return undefined;
    return { tokens: Math.round(limit * SHARE_OF_PROMPT_LIMIT), window, basis: "80% of the model's prompt limit" };
  },
  skillFolders: {
    project: ['.agents/skills', '.github/skills', '.claude/skills'],
    user: ['.agents/skills', '.copilot/skills', '.claude/skills'],
  },
};
