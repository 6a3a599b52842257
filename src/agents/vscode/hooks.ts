import { homedir } from 'node:os';
import { join } from 'node:path';
import { commonAnswer, type Connector, HOOK_TIMEOUT_SECONDS, readCommonPayload } from '../connector';
import { chatSessionBeside } from './find';

const EVENTS = ['PreCompact', 'UserPromptSubmit', 'PostToolUse', 'SubagentStart'];

export const vscodeConnector: Connector = {
  id: 'vscode',
  name: 'VS Code Chat',
  file: () => join(homedir(), '.copilot', 'hooks', 'session-distiller-vscode.json'),
  skillFolder: () => join(homedir(), '.agents', 'skills'),
  installation: {
    kind: 'settings',
    ownFile: {},
    entries: (command) =>
      Object.fromEntries(EVENTS.map((event) => [event, { type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS }])),
  },
  read(payload) {
    const call = readCommonPayload(payload, {
      PreCompact: 'before-compaction',
      UserPromptSubmit: 'prompt',
      PostToolUse: 'after-tool',
      SubagentStart: 'subagent',
    });
    // Another agent reads hooks from the same folder, and gives no transcript.
    return call?.transcript
      ? { ...call, transcript: chatSessionBeside(call.transcript, call.session) ?? call.transcript }
      : undefined;
  },
  answer: (call, text) => (call.moment === 'before-compaction' ? '' : commonAnswer(call, text)),
  compactionSign: '"summar',
};
