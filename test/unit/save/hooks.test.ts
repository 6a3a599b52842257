import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { addHook, addRemote, git, makeRepository } from '../../harness/git';
import { TOKEN, useSaving } from '../../harness/saving';

describe('a commit that a hook or an interruption has a hand in', () => {
  const box = useSaving();

  it("runs its hooks and the gate without the editor's way of starting Node", () => {
    box.dirty();
    const check = 'test -z "$ELECTRON_RUN_AS_NODE"';
    box.configure({ 'git.gate': check });
    addHook(box.project, 'pre-commit', check);
    box.transcript.save();
    const args = ['wrap-up', '--yes', '--transcript', box.transcript.path];
    assert.match(box.distill(args, { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } }).stdout, /^# Wrapped up/);
    assert.deepEqual(box.committed(), ['upload.js']);
  });
  const pushedFiles = () => git(box.remote, 'ls-tree', '--name-only', 'main').split('\n');
  const KILL_THE_SAVE = 'rm $0; kill -9 $(ps -o ppid= -p $PPID)';
  const killedIn = (hook, then = '') => {
    box.dirty();
    addHook(box.project, hook, KILL_THE_SAVE + then);
    assert.equal(box.command('wrap-up', '--yes').signal, 'SIGKILL');
  };

  it('is not undone by the save after one that was killed, which keeps what was staged since', () => {
    box.dirty();
    box.write('README.md', '# Uploader\n');
    addHook(box.project, 'post-commit', KILL_THE_SAVE);
    assert.equal(box.command('wrap-up', '--yes').signal, 'SIGKILL');
    box.write('README.md', '# Staged\n');
    box.git('add', 'README.md');
    box.configure({ 'git.gate': 'false' });
    box.unsafe(/The gate failed/, '--yes');
    assert.equal(box.git('status', '--porcelain'), 'M  README.md');
    box.configure({});
    box.safe('--yes');
    assert.deepEqual(pushedFiles(), ['README.md', 'upload.js']);
  });

  it('is reported and left alone by a dry run and by a save with no consent, and the plan holds', () => {
    killedIn('post-commit');
    box.git('config', 'core.splitIndex', 'true');
    box.write('notes.txt', 'mine\n');
    const gitFolder = () => [readdirSync(join(box.project, '.git')), readFileSync(join(box.project, '.git/index'))];
    const before = gitFolder();
    const { report, block } = box.run('save');
    assert.match(report, /Uncommitted: `notes\.txt`\n- The index lags behind/);
    assert.doesNotMatch(block, /upload\.js` deleted/);
    const { stdout } = box.command('wrap-up', '--dry-run');
    assert.match(stdout, /The index lags behind.*\n {2}\[x] notes\.txt.*\n {2}Message/);
    assert.deepEqual(gitFolder(), before);
    assert.doesNotMatch(box.safe('--plan', /^Plan (\w+)\./m.exec(stdout)[1]).report, /lags/);
    assert.deepEqual(pushedFiles(), ['README.md', 'notes.txt', 'upload.js']);
    assert.equal(box.git('status', '--porcelain'), '');
  });

  it('is not undone when another file was committed in between', () => {
    killedIn('post-commit');
    box.write('README.md', '# Uploader\n');
    box.git('commit', '--message', 'Name the project', 'README.md');
    box.safe('--yes');
    assert.deepEqual(pushedFiles(), ['README.md', 'upload.js']);
  });

  it('is not undone in a repository that keeps no reflog', () => {
    box.dirty();
    box.git('config', 'core.logAllRefUpdates', 'false');
    rmSync(join(box.project, '.git/logs'), { recursive: true });
    addHook(box.project, 'post-commit', KILL_THE_SAVE);
    assert.equal(box.command('wrap-up', '--yes').signal, 'SIGKILL');
    box.safe('--yes');
    assert.deepEqual(pushedFiles(), ['README.md', 'upload.js']);
  });

  it("is not confused with the user's own commit of the same files, whose staged reversal stays", () => {
    killedIn('pre-commit', '; exit 1');
    box.git('add', 'upload.js');
    box.git('commit', '--message', 'Add retries');
    box.git('rm', '--cached', 'upload.js');
    box.write('.git/info/exclude', 'upload.js\n');
    box.safe('--yes');
    assert.deepEqual(pushedFiles(), ['README.md']);
  });

  for (const [hook, then] of [
    ['pre-commit', '; touch $GIT_INDEX_FILE.lock; exit 1'],
    ['post-commit', ''],
  ]) {
    it(`keeps the index of a save that was killed in ${hook} for a day, as its git may still run`, () => {
      killedIn(hook, then);
      const left = () => readdirSync(join(box.project, '.git')).filter((name) => name.startsWith('distill-'));
      const [copy] = left();
      box.safe('--yes');
      assert.ok(left().includes(copy));
      const twoDaysAgo = new Date(Date.now() - 48 * 3600_000);
      for (const name of left()) utimesSync(join(box.project, '.git', name), twoDaysAgo, twoDaysAgo);
      box.safe('--yes');
      assert.deepEqual([left(), pushedFiles()], [[], ['README.md', 'upload.js']]);
    });
  }

  it('is not undone when it was the first commit', () => {
    box.remote = addRemote(makeRepository(box.project, {}), { push: false });
    box.work();
    addHook(box.project, 'post-commit', KILL_THE_SAVE);
    assert.equal(box.command('wrap-up', '--yes').signal, 'SIGKILL');
    box.safe('--yes');
    assert.deepEqual(pushedFiles(), ['upload.js']);
  });

  it('is not undone by the save after one that found the index locked', () => {
    box.dirty();
    addHook(box.project, 'post-commit', 'rm $0; touch .git/index.lock');
    assert.match(box.safe('--yes').report, /The index lags behind/);
    rmSync(join(box.project, '.git/index.lock'));
    assert.match(box.safe('--yes').report, /The tree is clean/);
    assert.deepEqual(pushedFiles(), ['README.md', 'upload.js']);
  });

  it('leaves a clean tree and no copy of the index when a hook makes a second commit', () => {
    box.dirty();
    addHook(box.project, 'post-commit', 'rm $0; echo 2 > version; git add version; git commit -qm Bump');
    box.safe('--yes');
    assert.equal(box.git('status', '--porcelain'), '');
    assert.doesNotMatch(readdirSync(join(box.project, '.git')).join(), /distill/);
  });

  it('is not pushed when a hook adds a file that was unticked', () => {
    box.dirty();
    box.configure({ 'git.largeFileMb': 0.1 });
    box.write('dump.bin', Buffer.alloc(200_000));
    addHook(box.project, 'pre-commit', 'git add --all');
    box.unsafe(/A hook added dump\.bin \(very large \(0\.2 MB\)\) to the commit/, '--yes');
    assert.deepEqual(pushedFiles(), ['README.md']);
  });

  it('is not said to hold back a secret that a hook committed', () => {
    box.dirty();
    box.write('key.txt', TOKEN);
    addHook(box.project, 'pre-commit', 'git add --all');
    const { report } = box.unsafe(/A hook added key\.txt \(holds a secret/, '--commit');
    assert.doesNotMatch(report, /held back/);
  });

  it('says why a file that a hook reformatted is uncommitted again', () => {
    box.dirty();
    addHook(box.project, 'pre-commit', 'echo >> upload.js');
    assert.match(box.safe('--yes').report, /Uncommitted: `upload\.js` \(changed again during the commit\)/);
  });
});
