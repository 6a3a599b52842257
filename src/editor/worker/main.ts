// The worker thread, which runs the workflows so that the extension host only asks and draws. It has no `vscode`.
import { parentPort } from 'node:worker_threads';
import { useFront } from '../../models/front';
import { log } from '../../store/log';
import { mirrorSettings } from '../../store/settings';
import { auditSession } from '../../workflows/audit';
import { diagnose } from '../../workflows/doctor';
import * as blocks from '../blocks/work';
import { claim } from '../claims/work';
import * as connect from '../connect/work';
import * as distill from '../distill/work';
import * as models from '../models/work';
import * as save from '../save/work';
import { sessionCalls } from '../sessions/work';
import * as skills from '../skills/work';
import { asking } from './asking';
import { Channel } from './channel';
import type { HostCalls } from './connection';

export type WorkerCalls = typeof calls;

const calls = {
  ...sessionCalls((news): void => void host.call('tell', news)),
  ...blocks,
  ...connect,
  ...distill,
  ...models,
  ...save,
  ...skills,
  auditSession,
  claim,
  diagnose,
  mirrorSettings,
};

// It would otherwise end the thread, and with it any save that is under way.
process.on('unhandledRejection', (error) => void log('Work that nobody waited for', error));

if (!parentPort) throw new Error('This file runs only as a worker thread.');
const host: Channel<HostCalls> = new Channel(parentPort, calls);

useFront({
  get ask() {
    return asking.getStore() === 'not' ? undefined : (question: string) => host.call('askConsent', question);
  },
  get waitsForAnswer() {
    return asking.getStore() === 'waiting';
  },
  log: (line) => void host.call('log', line),
  endpointKey: () => host.call('endpointKey'),
  editorModel: (name) => ({ name, complete: (prompt, signal) => host.call('complete', name, prompt, signal) }),
});
