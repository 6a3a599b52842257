import { homedir } from 'node:os';
import { join } from 'node:path';
import { commonAnswer, type Connector, HOOK_TIMEOUT_SECONDS, readCommonPayload } from '../connector';
import { stringOf } from '../json';
import { codexHome } from './find';

const EVENTS = ['PreCompact', 'SessionStart', 'SubagentStart', 'UserPromptSubmit'];

export const codexConnector: Connector = {
  id: 'codex',
  name: 'Codex',
  file: () => join(codexHome(), 'hooks.json'),
  skillFolder: () => join(homedir(), '.agents', 'skills'),
  installation: {
    kind: 'settings',
    entries(command) {
      const hooks = [{ type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS }];
      return Object.fromEntries(EVENTS.map((event) => [event, { hooks }]));
    },
  },
  afterwards: 'Codex runs a hook only once you trust it: start Codex and accept these hooks in its review.',
  async obstacle(settings, isOurs) {
    const { trustObstacle } = await import('./hooks-trust');
    const { syntaxObstacle } = await import('../../connection/syntax');
    const file = this.file();
    return (await syntaxObstacle(file, ['comment', 'byte-order mark'])) ?? trustObstacle(file, settings, isOurs);
  },
  read(payload) {
    const call = readCommonPayload(payload, {
      PreCompact: 'before-compaction',
      'SessionStart:compact': 'after-compaction',
      SubagentStart: 'subagent',
      UserPromptSubmit: 'prompt',
    });
    // A subagent's start names the subagent's own transcript, and the id of the session above it.
    const isOwnTranscript = call?.moment === 'subagent' && call.transcript?.includes(String(payload.agent_id));
    return isOwnTranscript ? { ...call, transcript: undefined, lookUpFrom: stringOf(payload.cwd) } : call;
  },
  // Codex lets no hook speak to its summariser.
  answer: (call, text) => (call.moment === 'before-compaction' ? '' : commonAnswer(call, text)),
};
