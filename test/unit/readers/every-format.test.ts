import assert from 'node:assert/strict';
import { join } from 'node:path';
import { agentById } from '../../../src/agents/list';
import { findSessions, openSession } from '../../../src/workflows/open';
import { eventsOf, only } from '../../harness/events';
import { filesBelow } from '../../harness/exits';
import { useSandbox } from '../../harness/sandbox';
import { madeUpSecrets } from '../../harness/secrets';
import { PROMPT, REPLY, samples, SUMMARY } from './samples';

const COMMAND = 'npm test';

describe('every transcript format', () => {
  const sandbox = useSandbox();

  function install(sample, folder = sandbox.project) {
    for (const [name, text] of Object.entries(sample.beside(folder))) sandbox.write(join(sandbox.home, name), text);
    const bytes = sample.encode(sample.records(folder, COMMAND));
    return sandbox.write(join(sandbox.home, sample.place(folder)), bytes);
  }

  for (const sample of samples) {
    const hasResults = !sample.lacks.includes('results');

    it(`${sample.name}: gives the human's words alone, the edit, the exit code and the summary`, async () => {
      const { agent, events, skipped } = await eventsOf(install(sample));
      assert.equal(agent, sample.agent);
      assert.deepEqual(skipped, { damaged: 0, unknown: {} });
      assert.deepEqual(only(events, 'human', 'text'), [PROMPT]);
      assert.deepEqual(only(events, 'reply', 'text'), [REPLY]);
      assert.deepEqual(only(events, 'file', 'action', 'path'), [['edited', `${sandbox.project}/cart.ts`]]);
      assert.deepEqual(only(events, 'command', 'command', 'exitCode'), [[COMMAND, hasResults ? 3 : null]]);
      assert.equal(only(events, 'command', 'output')[0].trim(), hasResults ? 'broken' : '');
      assert.deepEqual(only(events, 'compaction', 'summary'), sample.lacks.includes('compaction') ? [] : [SUMMARY]);
      assert.equal(only(events, 'activity', 'state').at(-1), 'idle');
    });

    it(`${sample.name}: is found from its own folder and not from a neighbour`, async () => {
      const path = install(sample);
      const find = (folder) => agentById(sample.agent).find({ folders: [folder] });
      const [{ modifiedAt, ...found }, ...more] = await find(sandbox.project);
      assert.deepEqual([found, more], [{ agent: sample.agent, path, id: 's1', cwd: sandbox.project }, []]);
      assert.ok(modifiedAt > 0);
      assert.deepEqual(await find(`${sandbox.project}-two`), []);
    });

    for (const [recorded, opened] of [
      ['C:\\Code\\My Shop', 'file:///c%3A/Code/My%20Shop'],
      ['c:\\Code\\My Shop', 'C:\\Code\\My Shop'],
      ['/srv/my shop/магазин 店', `vscode-remote://ssh-remote%2Bbox${encodeURI('/srv/my shop/магазин 店')}`],
    ]) {
      it(`${sample.name}: recorded in ${recorded}, is found from ${opened.slice(0, 13)}…`, async () => {
        const path = install(sample, recorded);
        assert.deepEqual(
          (await findSessions({ folders: [opened] })).map((found) => found.path),
          [path],
        );
      });
    }

    it(`${sample.name}: keeps no secret in the ledger or the cache, even one that is named after its use`, async () => {
      const secrets = madeUpSecrets().filter(({ text }) => !/["\\\n]/.test(text));
      const bare = secrets.find(({ kind }) => kind === 'variable').value;
      const records = JSON.stringify(sample.records(sandbox.project, `deploy ${secrets[0].text}`))
        .replaceAll(PROMPT, `Always log in as shop with ${bare} first.`)
        .replaceAll(REPLY, `The cause was ${secrets.map(({ text }) => text).join(' and ')} here.`);
      const { ledger } = await openSession({ path: sandbox.write('session', sample.encode(JSON.parse(records))) });
      const kept = JSON.stringify([ledger, filesBelow(join(sandbox.home, '.distill'))]);
      assert.match(kept, /log in as shop with \[REDACTED\] first/);
      assert.deepEqual(
        secrets.filter(({ value }) => kept.includes(value)),
        [],
      );
    });

    if (hasResults) {
      it(`${sample.name}: status shows the agent's own figure and where it compacts`, () => {
        const { context } = JSON.parse(sandbox.distill(['status', '--json', '--transcript', install(sample)]).stdout);
        assert.deepEqual([context.used, context.estimated, context.compactsAt], [4010, false, sample.compactsAt]);
      });
    }

    if (!sample.name.startsWith('compressed')) {
      it(`${sample.name}: reads the same with a BOM, CRLF and no final newline`, async () => {
        const clean = await eventsOf(install(sample));
        const text = sample.encode(sample.records(sandbox.project, COMMAND));
        const path = join(sandbox.home, sample.place(sandbox.project));
        sandbox.write(path, `\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`);
        assert.deepEqual(await eventsOf(path), clean);
        assert.equal((await agentById(sample.agent).find({ folders: [sandbox.project] })).length, 1);
      });
    }
  }
});
