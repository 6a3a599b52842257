import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { commonAnswer, type Connector, HOOK_TIMEOUT_SECONDS, readCommonPayload } from '../connector';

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
    return call?.transcript ? { ...call, transcript: chatFileOf(call.transcript, call.session) } : undefined;
  },
  answer: (call, text) => (call.moment === 'before-compaction' ? '' : commonAnswer(call, text)),
  compactionSign: '"summar',
};

/** The payload names the chat extension's own log, which records no compaction. The editor's file is near it. */
function chatFileOf(log: string, session: string): string {
  if (basename(dirname(log)) !== 'transcripts') return log;
  const storage = dirname(dirname(dirname(log)));
  const candidates = ['chatSessions', 'emptyWindowChatSessions'].flatMap((folder) =>
    ['jsonl', 'json'].map((extension) => join(storage, folder, `${session}.${extension}`)),
  );
  return candidates.find(existsSync) ?? log;
}
