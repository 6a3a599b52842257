import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Connector, readCommonPayload } from '../connector';
import { isObject } from '../json';
import plugin from './hooks-plugin.js.txt';

export const opencodeConnector: Connector = {
  id: 'opencode',
  name: 'opencode',
  file: () =>
    join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode', 'plugins', 'session-distiller.js'),
  skillFolder: () => join(homedir(), '.agents', 'skills'),
  installation: {
    kind: 'plugin',
    source: (launcher) => plugin.replace('LAUNCHER_PATH', () => JSON.stringify(launcher)),
  },
  afterwards: 'Restart opencode, which loads its plugins when it starts.',
  read(payload) {
    const call = readCommonPayload(payload, {
      compacting: 'before-compaction',
      compacted: 'after-compaction',
      message: 'prompt',
      subagent: 'subagent',
    });
    // The plugin passes the messages, because not every runtime can read opencode's database.
    return call && { ...call, exported: isObject(payload.export) ? payload.export : undefined };
  },
  answer: (_call, text) => text,
};
