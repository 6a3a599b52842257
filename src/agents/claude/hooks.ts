import { join } from 'node:path';
import { commonAnswer, type Connector, HOOK_TIMEOUT_SECONDS, readCommonPayload } from '../connector';
import { claudeHome } from './home';

export const claudeConnector: Connector = {
  id: 'claude',
  name: 'Claude Code',
  file: () => join(claudeHome(), 'settings.json'),
  skillFolder: () => join(claudeHome(), 'skills'),
  installation: {
    kind: 'settings',
    entries(command) {
      const hooks = [{ type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS }];
      return {
        PreCompact: { hooks },
        SessionStart: { matcher: 'compact|clear', hooks },
        SessionEnd: { hooks },
        SubagentStart: { hooks },
        UserPromptSubmit: { hooks },
      };
    },
  },
  async obstacle(settings) {
    const { syntaxObstacle } = await import('../../connection/syntax');
    if (settings.disableAllHooks !== true) return syntaxObstacle(this.file(), ['comment']);
    return {
      kind: 'switched-off',
      what: 'All hooks are switched off.',
      fix: 'Remove `disableAllHooks` from its settings.',
    };
  },
  read(payload, env) {
    const call = readCommonPayload(payload, {
      PreCompact: 'before-compaction',
      'SessionStart:compact': 'after-compaction',
      'SessionStart:clear': 'after-clear',
      'SessionEnd:clear': 'before-clear',
      SessionEnd: 'end',
      SubagentStart: 'subagent',
      UserPromptSubmit: 'prompt',
    });
    // Other agents run these hooks too, and give no transcript.
    if (!call?.transcript) return undefined;
    return { ...call, pid: Number(env.CLAUDE_PID) || undefined };
  },
  // Plain output of PreCompact is added to the summariser's instructions.
  answer: (call, text) => (call.moment === 'before-compaction' ? text : commonAnswer(call, text)),
};
