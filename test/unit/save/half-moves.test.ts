import assert from 'node:assert/strict';
import { renameSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { commitFiles, git, makeRepository } from '../../harness/git';
import { TOKEN, useSaving } from '../../harness/saving';

describe('a file that moved into one that is held back', () => {
  const box = useSaving();
  const CLIENT = "export const host = 'api.internal';\nexport const timeout = 30;\n";
  const KEY = `export const key = '${TOKEN}';\n`;
  const pushedFiles = () => git(box.remote, 'ls-tree', '--name-only', 'main').split('\n');
  function startWith(files: Record<string, string>, ...removed: string[]) {
    box.dirty();
    commitFiles(box.project, files, 'Add files');
    box.git('push');
    for (const name of removed) rmSync(join(box.project, name));
  }

  for (const [how, before, after] of [
    ['added to', CLIENT, CLIENT + KEY],
    ['reformatted', CLIENT, KEY + CLIENT.replaceAll("'", '"').replaceAll(';\n', '\r\n')],
    ['edited in its only line', 'export const key = process.env.KEY;\n', KEY],
  ]) {
    it(`stays on the branch when it was also ${how}, and an unrelated deletion goes`, () => {
      startWith({ 'client.js': before, 'old.js': 'export function sum(a, b) {}\n' }, 'client.js', 'old.js');
      box.write('api.js', after);
      box.unsafe(/`client\.js` \(seems to have moved to api\.js\)/, '--yes');
      assert.deepEqual(pushedFiles(), ['README.md', 'client.js', 'upload.js']);

      box.write('api.js', after.replace(TOKEN, ''));
      box.safe('--yes');
      assert.deepEqual(pushedFiles(), ['README.md', 'api.js', 'upload.js']);
    });
  }

  it('stays when it was rewritten after git mv', () => {
    startWith({ 'client.js': CLIENT });
    box.git('mv', 'client.js', 'api.js');
    box.write('api.js', `connect('${TOKEN}');\n`);
    box.unsafe(/`client\.js` \(seems to have moved to api\.js\)/, '--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
  });

  it('stays when it was one of several that were merged into an existing file', () => {
    const sum = 'function sum(a, b) {}\n';
    startWith({ 'all.js': '\n', 'client.js': CLIENT, 'sum.js': sum }, 'client.js', 'sum.js');
    box.write('all.js', CLIENT + sum + KEY);
    box.unsafe(/all\.js was held back/, '--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
  });

  it('is not looked for before the first commit', () => {
    makeRepository(box.project, {});
    box.work();
    box.write('api.js', KEY);
    box.write('gone.js', CLIENT);
    box.git('add', '--all');
    rmSync(join(box.project, 'gone.js'));
    box.unsafe(/api\.js was held back/, '--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
  });

  it('stays when it is too large to read', () => {
    box.dirty();
    truncateSync(box.write('dump.bin', ''), 51 * 2 ** 20);
    box.git('add', 'dump.bin');
    box.git('commit', '--message', 'Add the dump');
    renameSync(join(box.project, 'dump.bin'), join(box.project, 'seed.bin'));
    assert.match(box.run('save', '--commit').report, /`dump\.bin` \(seems to have moved to seed\.bin\)/);
    assert.deepEqual(box.committed(), ['upload.js']);
  });
});

describe('a file whose deletion is staged while it is on disk', () => {
  const box = useSaving();
  const SHIM = "export * from './transfer.js';";
  function moveAndWriteAnew(text: string) {
    box.clean();
    commitFiles(box.project, { 'upload.js': 'export const retries = 3;\n' }, 'Add retries');
    box.git('mv', 'upload.js', 'transfer.js');
    box.write('upload.js', text);
    box.transcript.bash('git mv upload.js transfer.js').edit('upload.js').reply('Moved it.');
  }

  it('is committed when the session wrote it anew', () => {
    moveAndWriteAnew(SHIM);
    box.safe('--yes');
    assert.deepEqual([git(box.remote, 'show', 'main:upload.js'), box.git('status', '--porcelain')], [SHIM, '']);
  });

  for (const command of [
    'git mv "old lib" lib',
    'npm test\ncd "old lib" && git rm upload.js',
    'cd "$TOP" && git rm -r "old lib/"',
  ]) {
    it(`is committed when the session wrote it anew after ${JSON.stringify(command)}`, () => {
      box.clean();
      commitFiles(box.project, { 'old lib/upload.js': '1\n' }, 'Add retries');
      box.git('mv', 'old lib', 'lib');
      box.transcript.bash(command).create(box.write('old lib/upload.js', SHIM)).reply('Moved it.');
      box.safe('--yes');
      assert.equal(git(box.remote, 'show', 'main:old lib/upload.js'), SHIM);
    });
  }

  it('is held back, and not deleted, when what the session wrote holds a secret', () => {
    moveAndWriteAnew(TOKEN);
    box.unsafe(/upload\.js was held back/, '--yes');
    assert.deepEqual(box.committed(), ['transfer.js']);
  });

  for (const named of ['conf/local.ini', '-r conf/', "'*.ini'", 'conf/local.ini && git rm old/local.ini']) {
    it(`is taken off the branch when the session edited it and ran git rm --cached ${named}`, () => {
      box.dirty();
      commitFiles(box.project, { 'conf/local.ini': 'a=1\n' }, 'Add settings');
      box.write('conf/local.ini', 'a=mine\n');
      box.git('rm', '--cached', 'conf/local.ini');
      box.transcript.edit('conf/local.ini').bash(`git rm --cached ${named}`).reply('It is no longer tracked.');
      box.safe('--yes');
      assert.equal(git(box.remote, 'ls-tree', '--name-only', 'main'), 'README.md\nupload.js');
    });
  }

  it('is taken off the branch when the session edited it, and the user untracked it elsewhere', () => {
    box.dirty();
    commitFiles(box.project, { 'local.ini': 'a=1\n' }, 'Add settings');
    box.write('local.ini', 'a=mine\n');
    box.git('rm', '--cached', 'local.ini');
    box.transcript.edit('local.ini').reply('It has your value.');
    box.safe('--yes');
    assert.equal(git(box.remote, 'ls-tree', '--name-only', 'main'), 'README.md\nupload.js');
  });

  it("is taken off the branch when it is unchanged, or its changes are not the session's", () => {
    box.clean();
    commitFiles(box.project, { 'upload.js': '1\n', 'local.ini': 'a=1\n' }, 'Add files');
    box.write('local.ini', 'a=mine\n');
    box.git('rm', '--cached', 'upload.js', 'local.ini');
    box.safe('--yes');
    assert.equal(git(box.remote, 'ls-tree', '--name-only', 'main'), 'README.md');
  });
});
