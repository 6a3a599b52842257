import assert from 'node:assert/strict';
import { once } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { Channel } from '../../../src/editor/worker/channel';
import { DistillError } from '../../../src/errors';

describe('calls between the extension host and its worker', () => {
  let ports;
  function channelTo(handlers) {
    ports = new MessageChannel();
    new Channel(ports.port2, handlers);
    return new Channel(ports.port1, {});
  }
  afterEach(() => ports.port1.close());

  it('let the work ask the caller a question, and go on with the answer', async () => {
    const { call } = channelTo({ save: async (name, ask) => `${name}: ${await ask('Commit?')}` });
    assert.equal(await call('save', 'totals', (question) => `${question} Yes.`), 'totals: Commit? Yes.');
  });

  it('carry a cancellation, whether it came before the call or during it', async () => {
    const { call } = channelTo({ wait: async (signal) => (await once(signal, 'abort'), 'stopped') });
    assert.equal(await call('wait', AbortSignal.abort()), 'stopped');
    const stopping = new AbortController();
    const waiting = call('wait', stopping.signal);
    stopping.abort();
    assert.equal(await waiting, 'stopped');
  });

  it("keep a failure's code and sentence, and a fault's stack", async () => {
    const { call } = channelTo({
      refuse: () => Promise.reject(new DistillError('conflict', 'It exists already.')),
      breaks: function faultyWork() {
        throw new TypeError('A fault.');
      },
    });
    await assert.rejects(call('refuse'), (error) => error instanceof DistillError && error.code === 'conflict');
    await assert.rejects(call('breaks'), (error) => !(error instanceof DistillError) && /faultyWork/.test(error.stack));
  });

  it('fail rather than hang when a result cannot be copied or the other thread has gone', async () => {
    const channel = channelTo({ odd: () => ({ run() {} }), never: () => new Promise(() => {}) });
    await assert.rejects(channel.call('odd'), /could not be cloned/);
    const waiting = channel.call('never');
    channel.fail(new Error('It stopped.'));
    await assert.rejects(waiting, /It stopped/);
  });
});
