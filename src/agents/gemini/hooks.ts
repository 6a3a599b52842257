import { homedir } from 'node:os';
import { join } from 'node:path';
import { commonAnswer, type Connector, HOOK_TIMEOUT_SECONDS, readCommonPayload } from '../connector';
import { objectOf } from '../json';
import { geminiFolder } from './find';

export const geminiConnector: Connector = {
  id: 'gemini',
  name: 'Gemini CLI',
  file: () => join(geminiFolder(), 'settings.json'),
  skillFolder: () => join(homedir(), '.agents', 'skills'),
  installation: {
    kind: 'settings',
    entries(command) {
      const hooks = [{ name: 'session-distiller', type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS * 1000 }];
      return {
        // The automatic trigger fires before every model call, whether or not it compacts.
        PreCompress: { matcher: 'manual', hooks },
        SessionStart: { matcher: 'clear', hooks },
        SessionEnd: { hooks },
        BeforeAgent: { hooks },
        AfterTool: { hooks },
      };
    },
  },
  afterwards: 'Restart Gemini CLI, which reads its hooks when it starts.',
  async obstacle(settings) {
    const { syntaxObstacle } = await import('../../connection/syntax');
    if (objectOf(settings.hooksConfig).enabled !== false) return syntaxObstacle(this.file(), ['byte-order mark']);
    return { kind: 'switched-off', what: 'Hooks are switched off.', fix: 'Set `hooksConfig.enabled` to true.' };
  },
  read(payload) {
    if (payload.trigger === 'auto') return undefined;
    const call = readCommonPayload(payload, {
      PreCompress: 'before-compaction',
      'SessionStart:clear': 'after-mute-clear',
      'SessionEnd:clear': 'before-clear',
      SessionEnd: 'end',
      BeforeAgent: 'prompt',
      AfterTool: 'after-tool',
    });
    return call && { ...call, pid: process.ppid };
  },
  answer: (call, text) => (call.moment === 'before-compaction' ? '' : commonAnswer(call, text)),
  compactionSign: 'state_snapshot',
};
