import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { projectOf } from '../../../src/store/project';
import { loadSettings } from '../../../src/store/settings';
import { openSession } from '../../../src/workflows/open';
import { saveSession } from '../../../src/workflows/save';
import { until } from '../../harness/editor/until';
import { cli } from '../../harness/sandbox';
import { TOKEN, useSaving } from '../../harness/saving';

describe('the six steps', () => {
  const box = useSaving();

  async function wrapUp(consent) {
    box.transcript.save();
    const session = await openSession({ path: box.transcript.path }, { cwd: box.project });
    // This runs in the checkout's own folder, and goes on to commit and push.
    assert.equal(session.project.root, box.project);
    const settings = await loadSettings(session.project);
    return saveSession({ kind: 'wrap-up', session, settings, sync: 'push', consent, progress() {} });
  }

  it('ask again when the tree changes under the preview, and keep what was answered', async () => {
    box.dirty();
    box.write('mine.txt', 'mine\n');
    const asked = [];
    const report = await wrapUp({
      kind: 'ask',
      async ask({ repositories: [{ choice }] }, isAgain) {
        asked.push([isAgain, choice.files]);
        if (isAgain) return [choice];
        box.write('late.js', '1\n');
        return [{ ...choice, files: ['upload.js'], message: 'Retry uploads' }];
      },
    });
    assert.deepEqual(asked, [
      [false, ['mine.txt', 'upload.js']],
      [true, ['late.js', 'upload.js']],
    ]);
    assert.equal(box.git('log', '-1', '--format=%s'), 'Retry uploads');
    assert.deepEqual(report.repositories[0].leftOut, [{ path: 'mine.txt', reason: 'unticked in the preview' }]);
    assert.equal(report.safe, true);
  });

  it('save the block when the sync is declined, and do not call that safe', async () => {
    box.dirty();
    const report = await wrapUp({ kind: 'ask', ask: async () => undefined });
    assert.deepEqual(report.reasons, ['The sync was declined.']);
    assert.match(readFileSync(report.block.file, 'utf8'), /upload\.js/);
  });

  it('push a secret only when the user ticked its file', async () => {
    box.dirty();
    box.write('fixture.js', `${TOKEN}\n`);
    const report = await wrapUp({
      kind: 'ask',
      ask: async ({ repositories: [{ choice }] }) => [{ ...choice, files: ['fixture.js'] }],
    });
    assert.equal(report.safe, true);
    assert.equal(box.remoteTip(), report.repositories[0].commit.hash);
  });

  it('stop the gate when interrupted, and still save the block', async () => {
    box.dirty();
    const started = join(box.folder, 'started');
    box.configure({ 'git.gate': `touch ${started}; sleep 600` });
    box.transcript.save();
    const { promise, child } = start('wrap-up', '--yes', '--json');
    await until('the gate', () => existsSync(started));
    child.kill('SIGINT');
    const report = JSON.parse(await promise);
    assert.deepEqual(report.reasons, ['The sync was cancelled.']);
    assert.ok(existsSync(report.block.file));
    assert.equal(box.git('status', '--porcelain'), '?? upload.js');
  });

  it('never ask for a password', async () => {
    box.dirty();
    const server = createServer((_, response) => response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    box.git('remote', 'set-url', 'origin', `http://127.0.0.1:${server.address().port}/project.git`);
    box.git('config', 'core.askPass', 'sleep 600;');
    box.transcript.save();
    const report = await start('wrap-up', '--yes').promise.finally(() => server.close());
    assert.match(report, /^# Not safe[^]*terminal prompts disabled/);
  });

  it('copy scratch files privately within the limit, and keep the copy once the original is gone', () => {
    box.configure({ 'save.assetLimitMb': 0.01 });
    const small = box.write(join(box.folder, 'scratch/probe.py'), `key = '${TOKEN}'\r\n`);
    const large = box.write(join(box.folder, 'scratch/dump.txt'), 'x'.repeat(20_000));
    box.transcript.human('Probe the server.').create(large).create(small).reply('Probed.');
    const { report, block } = box.run('save');
    const copy = /Copied `.*probe\.py` to `(.*)`/.exec(report)[1];
    assert.ok(copy.startsWith(projectOf(box.project).folder) && block.includes(copy));
    assert.deepEqual(readFileSync(copy), readFileSync(small));
    assert.equal(statSync(copy).mode & 0o777, 0o600);
    assert.match(report, /Not copied: `.*dump\.txt` \(over the limit/);
    rmSync(small);
    assert.ok(box.run('save').block.includes(copy));
  });

  it('report processes, schedulers and open questions, and the sentence to start from', () => {
    box.transcript
      .human('Start the import.')
      .background('node import.js')
      .schedule('Check the import log', '*/5 * * * *');
    box.transcript.ask('Which region?', ['eu', 'us']);
    const { report, block } = box.run('save');
    assert.match(report, /`node import\.js`; pick it up with `tail -n 50 '\/tmp\/tasks\/b1\.output'`/);
    assert.match(report, /Scheduler: .*\n- Open question: Which region\?/);
    assert.match(report, /## Start from\nContinue from the resume block \^compact-resume-.*distill-resume:\w+/);
    assert.match(report, /checked by code only/);
    assert.match(block, /Check the import log/);
  });

  it('offer the text when the store cannot be written, and still tell of the commit', () => {
    box.dirty();
    box.write(join(projectOf(box.project).folder, 'knowledge'), 'a file in the way');
    const { status, stdout } = box.command('wrap-up', '--yes');
    assert.equal(status, 1);
    assert.match(stdout, /^# Not safe to clear: the block is not saved[^]*Committed \w{7}[^]*## Session State/);
  });

  function start(...args) {
    let child;
    const promise = new Promise((resolve) => {
      const all = [cli, ...args, '--transcript', box.transcript.path];
      child = execFile(process.execPath, all, { cwd: box.project }, (_, stdout) => resolve(stdout));
    });
    return { promise, child };
  }
});
