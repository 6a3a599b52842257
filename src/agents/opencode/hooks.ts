import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Connector, readCommonPayload } from '../connector';
import { objectOf } from '../json';
import { exportFolder } from './find';
import plugin from './hooks-plugin.js.txt';

export const opencodeConnector: Connector = {
  id: 'opencode',
  name: 'opencode',
  file: () =>
    join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode', 'plugins', 'session-distiller.js'),
  skillFolder: () => join(homedir(), '.agents', 'skills'),
  installation: {
    kind: 'plugin',
    source: (launcher) => plugin.replace('PATHS', () => JSON.stringify({ launcher, exportFolder: exportFolder() })),
  },
  leavings: exportFolder,
  afterwards: 'Restart opencode, which loads its plugins when it starts.',
  async prepare(payload) {
    if (!payload.session) return payload;
    const { storeExport } = await import('./export');
    return { ...payload, transcript_path: await storeExport(objectOf(payload.session)) };
  },
  read: (payload) =>
    readCommonPayload(payload, {
      compacting: 'before-compaction',
      compacted: 'after-compaction',
      message: 'prompt',
      subagent: 'subagent',
    }),
  answer: (_call, text) => text,
};
