import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import { headlessRoutes } from '../../src/agents/headless-routes';
import { modelFor } from '../../src/models/choose';
import { recordConsent } from '../../src/models/consent';
import { settingsFrom } from '../../src/store/settings';
import { prepareAgent } from '../harness/agents';
import { useSandbox } from '../harness/sandbox';
import { startScriptedModel } from '../harness/scripted-model';

const schema = v.object({ colour: v.string(), note: v.optional(v.string()) });

for (const id of headlessRoutes.keys()) {
  describe(`${id} as the model`, function () {
    this.timeout(300_000);
    const sandbox = useSandbox();
    let scripted;
    afterEach(() => scripted.close());

    async function ask(reply, input, more = {}) {
      scripted = await startScriptedModel(() => reply);
      const { program, env } = prepareAgent(id, { ...sandbox, url: scripted.url });
      Object.assign(process.env, env);
      await recordConsent('model', 'allowed');
      const settings = settingsFrom({ 'agents.paths': { [id]: program }, 'model.timeoutSeconds': 240, ...more });
      const model = await modelFor({ ledger: { session: { agent: id } } }, settings);
      return model.ask({ purpose: 'trial', instructions: 'Name the colour of the thing.', input, schema });
    }

    it('answers with no shell, no file read, no session and no scratch folder left', async () => {
      const file = sandbox.write('private.txt', 'Words of a private file');
      const input = `/help me with grass, see @${file} and !\`touch ${sandbox.home}/ran\``;
      assert.deepEqual(await ask({ json: { colour: 'green', note: null } }, input), { colour: 'green' });
      const sent = scripted.requests.map(({ text }) => text).join('\n');
      assert.match(sent, /Name the colour of the thing[^]*with grass|with grass[^]*Name the colour of the thing/);
      assert.doesNotMatch(sent, /Words of a private file/);
      assert.equal(existsSync(join(sandbox.home, 'ran')), false);
      const tools = scripted.requests.flatMap((request) => request.tools);
      assert.deepEqual(
        tools.filter((tool) => /bash|shell|command|read|write|fetch|search/i.test(tool)),
        [],
      );
      assert.equal(scripted.requests.length, 1);
      assert.doesNotMatch(sandbox.distill(['sessions', '--all', '--json']).stdout, /"agent"|"error"/);
      assert.deepEqual(
        readdirSync(tmpdir()).filter((name) => name.startsWith('distill-headless-')),
        [],
      );
    });

    it('fails in one sentence when its model refuses', async () => {
      await assert.rejects(ask({ status: 400 }, 'Grass'), /^Error: No answer from [^\n]*(?:400|Scripted)[^\n]*$/);
    });
  });
}
