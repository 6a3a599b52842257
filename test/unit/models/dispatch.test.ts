import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import * as v from 'valibot';
import { DistillError } from '../../../src/errors';
import { tokensSpentToday } from '../../../src/models/allowance';
import { modelFor } from '../../../src/models/choose';
import { parseReply } from '../../../src/models/reply';
import { logFile } from '../../../src/store/log';
import { settingsFrom } from '../../../src/store/settings';
import { useModelServer } from '../../harness/model-server';
import { useSandbox } from '../../harness/sandbox';
import { madeUpSecrets } from '../../harness/secrets';

const session = { ledger: { session: { agent: 'claude' } } };
const schema = v.object({ colour: v.picklist(['red', 'green']), note: v.optional(v.string()) });

describe('a request to an OpenAI-compatible endpoint', () => {
  const sandbox = useSandbox();
  const server = useModelServer();
  const ask = async (settings = {}, request = {}) =>
    (await modelFor(session, settingsFrom({ ...server.settings, ...settings }))).ask({
      purpose: 'trial',
      instructions: 'Name a colour.',
      input: 'Grass',
      schema,
      ...request,
    });

  it('carries the model, the key and a strict schema, and logs its cost', async () => {
    process.env.DISTILL_MODEL_API_KEY = 'made-up';
    server.reply({ colour: 'green', note: null });
    assert.deepEqual(await ask(), { colour: 'green' });
    const [{ path, headers, body }] = server.requests;
    assert.deepEqual([path, headers.authorization, body.model], ['/v1/chat/completions', 'Bearer made-up', 'scripted']);
    assert.deepEqual(body.response_format.json_schema.schema.required, ['colour', 'note']);
    assert.match(
      readFileSync(logFile(), 'utf8'),
      /trial by scripted at .*: sending about \d+ tokens.\n.*cost 1000 tokens/,
    );
  });

  it('takes the answer out of thinking and a code fence', async () => {
    server.reply('<think>{"colour":"red"}?</think>Here:\n```json\n{"colour":"green"}\n```');
    assert.deepEqual(await ask(), { colour: 'green' });
  });

  it("takes the answer after thinking whose opening tag is in the server's template", async () => {
    server.reply('Perhaps {"colour":"red"}?\n</think>\n{"colour":"green"}');
    assert.deepEqual(await ask(), { colour: 'green' });
    server.reply({ colour: 'red', note: 'Strip </think> tags.' });
    assert.equal((await ask()).note, 'Strip </think> tags.');
  });

  it('lets no secret out or in', async () => {
    const [{ text, value }] = madeUpSecrets();
    server.reply({ colour: 'red', note: text });
    assert.equal((await ask({}, { input: text })).note, '[REDACTED]');
    assert.ok(!server.requests[0].text.includes(value));
  });

  for (const [problem, reply, message] of [
    ['prose', 'Green, I think.', /not a JSON object/],
    ['thinking that was cut off', '<think>Perhaps {"colour":"red"}', /not a JSON object/],
    ['a wrong value', { colour: 'blue' }, /no valid "colour"/],
    ['a huge reply', { colour: 'red', note: 'a'.repeat(2_000_000) }, /longer than 1 MB/],
    ['deep nesting', `{"note":${'['.repeat(5000)}${']'.repeat(5000)}}`, /nested too deeply/],
    [
      'an unknown model',
      (_, response) => response.writeHead(404).end('{"error":"no such model"}'),
      /404 \(no such model\)/,
    ],
    ['a redirect', (_, response) => response.writeHead(307, { location: '/other' }).end(), /cannot be reached/],
  ]) {
    it(`fails in one sentence on ${problem}`, async () => {
      server.reply(reply);
      await assert.rejects(ask(), (error) => error instanceof DistillError && message.test(error.message));
      assert.equal(server.requests.length, 1);
    });
  }

  it('keeps the key out of an error that repeats it', async () => {
    process.env.DISTILL_MODEL_API_KEY = 'made-up';
    server.reply((_, response) => response.writeHead(401).end('{"error":{"message":"made-up is unknown"}}'));
    await assert.rejects(ask(), /401 \(the key is unknown\)/);
    assert.equal(await tokensSpentToday(), 0);
  });

  it('gives up at the deadline', async () => {
    server.reply(() => undefined);
    await assert.rejects(ask({ 'model.timeoutSeconds': 1 }), /took longer than 1 second/);
  });

  it('can be cancelled', async () => {
    const controller = new AbortController();
    server.reply(() => controller.abort());
    await assert.rejects(ask({}, { signal: controller.signal }), { code: 'cancelled' });
  });

  it('is not sent once the daily cap is reached, and is sent again on another day', async () => {
    const spend = (day) =>
      sandbox.write(join(sandbox.home, '.distill/model-usage.json'), JSON.stringify({ day, tokens: 1000 }));
    server.reply({ colour: 'red' });
    spend('Mon Jan 01 2001');
    await ask({ 'model.dailyTokenCap': 1010 });
    await assert.rejects(ask({ 'model.dailyTokenCap': 1010 }), /dailyTokenCap: 1000 of 1010/);
    assert.equal(server.requests.length, 1);
  });

  it('needs the provider and the name together, and a real address', async () => {
    await assert.rejects(ask({ 'model.name': '' }), /provider is set but distill.model.name is not/);
    await assert.rejects(ask({ 'model.provider': '' }), /name is set but distill.model.provider is not/);
    await assert.rejects(ask({ 'model.endpoint': 'localhost:11434' }), { code: 'settings' });
  });

  it('is never made from an untrusted workspace, or from inside a headless run', async () => {
    assert.equal(await modelFor(session, settingsFrom({ ...server.settings, trusted: false })), undefined);
    process.env.DISTILL_HEADLESS = '1';
    assert.equal(await modelFor(session, settingsFrom(server.settings)), undefined);
  });

  it('turns any reply into a valid answer or a plain refusal', () => {
    fc.assert(
      fc.property(fc.oneof(fc.string(), fc.json()), (text) => {
        try {
          assert.ok(v.is(schema, parseReply(text, schema)));
        } catch (error) {
          assert.ok(error instanceof DistillError);
        }
      }),
      { seed: 4 },
    );
  });
});
