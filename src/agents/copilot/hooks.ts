import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Connector, HOOK_TIMEOUT_SECONDS, type Moment } from '../connector';
import { stringOf } from '../json';
import { copilotHome, eventsPathOf } from './find';

/** A payload does not name its event, so the first of these fields that it has tells which it is. */
const EVENTS: { event: string; field: string; moment: Moment }[] = [
  { event: 'sessionStart', field: 'source', moment: 'after-clear' },
  { event: 'sessionEnd', field: 'reason', moment: 'before-clear' },
  { event: 'preCompact', field: 'trigger', moment: 'before-compaction' },
  { event: 'postToolUse', field: 'toolResult', moment: 'after-tool' },
  { event: 'subagentStart', field: 'agentName', moment: 'subagent' },
  { event: 'userPromptSubmitted', field: 'prompt', moment: 'prompt' },
];

export const copilotConnector: Connector = {
  id: 'copilot',
  name: 'Copilot CLI',
  file: () => join(copilotHome(), 'hooks', 'session-distiller.json'),
  skillFolder: () => join(homedir(), '.agents', 'skills'),
  installation: {
    kind: 'settings',
    ownFile: { version: 1 },
    entries(command) {
      const shell = process.platform === 'win32' ? 'powershell' : 'bash';
      const hook = { type: 'command', [shell]: command, timeoutSec: HOOK_TIMEOUT_SECONDS };
      return Object.fromEntries(EVENTS.map(({ event }) => [event, hook]));
    },
  },
  afterwards: 'Restart Copilot CLI, which reads its hooks when it starts.',
  read(payload) {
    const session = stringOf(payload.sessionId);
    const known = EVENTS.find(({ field }) => field in payload);
    if (!session || !known || 'hook_event_name' in payload || payload.source === 'resume') return undefined;
    return {
      moment: known.moment,
      event: known.event,
      session,
      transcript: stringOf(payload.transcriptPath) || eventsPathOf(session),
      pid: process.ppid,
      prompt: stringOf(payload.prompt),
    };
  },
  answer: (call, text) => (call.moment === 'before-compaction' ? '' : JSON.stringify({ additionalContext: text })),
  compactionSign: 'session.compaction_complete',
};
