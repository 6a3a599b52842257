import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { exportFolder } from '../../../src/agents/opencode/find';
import { filesBelow } from '../../harness/exits';
import { useSandbox } from '../../harness/sandbox';
import { madeUpSecrets } from '../../harness/secrets';

describe("a session that opencode's plugin hands over", () => {
  const sandbox = useSandbox();
  const secrets = madeUpSecrets();
  const handOver = (event, id = 'ses_1') => {
    const bare = secrets.find(({ kind }) => kind === 'variable').value;
    const messages = [`Try ${bare} first. Never touch the vendor folder.`, ...secrets.map(({ text }) => text)].map(
      (text) => ({ info: { role: 'user' }, parts: [{ type: 'text', text }] }),
    );
    const session = { info: { id, directory: sandbox.project }, messages };
    const input = JSON.stringify({ hook_event_name: event, session_id: id, session });
    return sandbox.distill(['hook', 'opencode'], { input }).stdout;
  };

  it('is stored with no secret in it, and is found and restored from there', () => {
    assert.equal(handOver('idle'), '');
    const [stored] = Object.values(filesBelow(exportFolder()));
    assert.deepEqual(
      secrets.filter(({ value }) => stored.includes(value)),
      [],
    );
    assert.match(sandbox.distill(['rules']).stdout, /Never touch the vendor folder/);
    assert.match(handOver('compacted'), /Never touch the vendor folder/);
  });

  it('is not stored under an id that is a path', () => {
    handOver('idle', '../elsewhere');
    assert.equal(existsSync(`${exportFolder()}/../elsewhere.json`), false);
  });

  it('is removed when opencode is disconnected', () => {
    sandbox.distill(['connect', 'opencode', '--yes']);
    handOver('idle');
    sandbox.distill(['disconnect', 'opencode']);
    assert.equal(existsSync(exportFolder()), false);
  });
});
