import { join } from 'node:path';
import type { Agent } from '../agent';
import { numberOf, objectOf } from '../json';
import { settingsAt } from '../settings';
import { chatDocument, chatLog } from './chat';
import { findChats, geminiFolder } from './find';

const USUAL_THRESHOLD = 0.5;

export const gemini: Agent = {
  id: 'gemini',
  name: 'Gemini CLI',
  formats: [chatLog, chatDocument],
  roots: () => [join(geminiFolder(), 'tmp')],
  find: findChats,
  compactionPoint({ model, cwd }) {
    const window = model?.startsWith('gemma') ? 256_000 : 1_048_576;
    const share =
      [...(cwd ? [join(cwd, '.gemini')] : []), geminiFolder()]
        .map((folder) => numberOf(objectOf(settingsAt(join(folder, 'settings.json')).model).compressionThreshold))
        .find((value) => value !== undefined && value > 0 && value <= 1) ?? USUAL_THRESHOLD;
    return { tokens: Math.round(window * share), window, basis: `${Math.round(share * 100)}% of the model's window` };
  },
  caller: (env) => (env.GEMINI_CLI ? { session: env.GEMINI_SESSION_ID } : undefined),
  // The space closes the completion menu, which would take the Enter.
  terminal: { program: 'gemini', promptArguments: (prompt) => ['-i', prompt], compact: '/compress ', clear: '/clear ' },
  skillFolders: { project: ['.agents/skills', '.gemini/skills'], user: ['.agents/skills', '.gemini/skills'] },
};
