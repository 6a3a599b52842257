import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addHook, makeRepository } from '../../harness/git';
import { useSaving } from '../../harness/saving';

describe('consent to a sync', () => {
  const box = useSaving();
  const commits = () => Number(box.git('rev-list', '--count', 'HEAD'));
  const planOf = (...args) => /^Plan (\w+)\./m.exec(box.command(...args, '--dry-run').stdout)[1];
  beforeEach(() => box.dirty());

  it('is never assumed: Save Session still succeeds, and Wrap Up is not safe', () => {
    const { status, report } = box.run('save');
    assert.equal(status, 0);
    assert.match(report, /Sync skipped: There is no terminal/);
    box.unsafe(/--yes gives consent/);
    assert.equal(commits(), 1);
  });

  it('lets Save Session commit, and push only when told to', () => {
    const before = box.remoteTip();
    assert.match(box.run('save', '--commit').report, /Unpushed: \w{7} Add retries/);
    assert.equal(box.remoteTip(), before);
    assert.equal(box.run('save', '--push').status, 0);
    assert.equal(box.remoteTip(), box.git('rev-parse', 'HEAD'));
  });

  it('makes --no-push safe, and takes the message as it is given', () => {
    const message = '--amend $(touch run) `x`';
    assert.match(box.safe('--yes', '--no-push', `--message=${message}`).report, /Unpushed: /);
    assert.equal(box.git('log', '-1', '--format=%s'), message);
    assert.equal(commits(), 2);
  });

  it('is previewed by a dry run, which changes nothing', () => {
    box.write('notes.txt', 'mine\n');
    const { status, stdout } = box.command('wrap-up', '--dry-run', '--yes');
    assert.equal(status, 0);
    assert.match(stdout, /\[x] notes\.txt \(new, not touched by this session\)\n {2}\[x] upload\.js \(new\)/);
    assert.match(stdout, /Message: Add retries to the uploader\n.*Push to origin\/main: this is the default branch/);
    assert.ok(stdout.endsWith(` --transcript '${box.transcript.path}'\n`), stdout);
    assert.equal(commits(), 1);
    assert.equal(box.distill(['resume']).status, 1);
  });

  it("cannot come from an agent's flag, only from a plan that the person has answered", () => {
    process.env.CLAUDECODE = '1';
    box.unsafe(/An agent cannot consent/, '--yes');
    const id = planOf('wrap-up', '--note', 'Next, raise the limit.');
    box.transcript.bash('distill wrap-up --dry-run', `Plan ${id}.`);
    assert.match(box.command('wrap-up', '--plan', id).stderr, /has not answered/);
    assert.equal(commits(), 1);
    box.transcript.reply('Shall I push this?').human('Yes.');
    assert.match(box.safe('--plan', id).block, /Next, raise the limit\./);
    assert.equal(box.remoteTip(), box.git('rev-parse', 'HEAD'));
    assert.match(box.command('wrap-up', '--plan', id).stderr, /has no plan/);
  });

  it('does not hold once a previewed file has changed', () => {
    const id = planOf('wrap-up');
    box.write('upload.js', 'export const retries = 4;\n');
    box.unsafe(/The tree changed after the preview/, '--plan', id);
    assert.equal(commits(), 1);
  });

  for (const place of ['a previewed file', 'an outgoing commit']) {
    it(`does not hold once the session names a secret that ${place} has`, () => {
      const password = 'Vq7' + 'mLx2Rw9tKd';
      box.write('login.txt', `Sign in with ${password}\n`);
      if (place === 'an outgoing commit') {
        box.git('add', 'login.txt');
        box.git('commit', '--message', 'Say how to sign in');
      }
      const [id, before] = [planOf('wrap-up'), box.remoteTip()];
      box.transcript.reply('Shall I push this?').human(`Yes. The staging password is ${password}`);
      box.unsafe(/make a new plan/, '--plan', id);
      assert.equal(box.remoteTip(), before);
    });
  }

  it('to a commit cannot be stretched to a push', () => {
    const id = planOf('save');
    assert.equal(box.command('save', '--push', '--plan', id).status, 2);
    assert.equal(box.command('wrap-up', '--plan', id).status, 1);
    assert.equal(commits(), 1);
  });

  it('runs no git and no gate in an untrusted workspace', () => {
    const ran = join(box.folder, 'ran');
    box.configure({ trusted: false, 'git.gate': `touch ${ran}` });
    process.env.GIT_TRACE = ran;
    box.unsafe(/not trusted/, '--yes');
    assert.equal(existsSync(ran), false);
  });

  it('is not acted on when the usage is wrong', () => {
    for (const args of [
      ['save', '--commit', '--push'],
      ['wrap-up', '--yes', '--message', ' '],
      ['wrap-up', '--yes', 'now'],
    ]) {
      assert.equal(box.command(...args).status, 2);
    }
    assert.notEqual(box.command('wrap-up', '--yes', '--name', '../x').status, 0);
    assert.equal(commits(), 1);
  });

  it('says that a shared block is not committed when git ignores its folder', () => {
    box.configure({ 'store.folder': 'gestalt' });
    box.write('.git/info/exclude', 'gestalt/\n');
    assert.match(box.safe('--yes').report, /^- gestalt\/\S+\.md is not committed, since git ignores it\.$/m);
    assert.equal(commits(), 2);
  });

  it('says that a shared block is not committed when its folder is another repository', () => {
    box.configure({ 'store.folder': 'gestalt' });
    makeRepository(join(box.project, 'gestalt'));
    assert.match(box.safe('--yes').report, /\.md is not committed, since it is not in the project's own repository/);
  });

  it("reports no secret of the session's that a hook prints as it refuses the second commit", () => {
    const password = 'Vq7' + 'mLx2Rw9tKd';
    box.configure({ 'store.folder': 'notes' });
    box.transcript.human(`The staging password is ${password}`).reply('Noted.');
    addHook(box.project, 'pre-commit', `test ! -d notes || { echo "Cannot use ${password}" >&2; exit 1; }`);
    const { report } = box.unsafe(/Cannot use \[REDACTED\]/, '--yes');
    assert.ok(!report.includes(password), report);
  });

  it('covers a second commit of a shared block, which otherwise stays private', () => {
    box.configure({ 'store.folder': 'gestalt' });
    assert.match(box.run('save').report, /stays private/);
    assert.equal(existsSync(join(box.project, 'gestalt')), false);
    const { file, report } = box.safe('--yes');
    assert.ok(file.startsWith(join(box.project, 'gestalt')));
    assert.match(report, /6 of 6 steps/);
    assert.equal(commits(), 3);
    assert.ok(box.committed().every((path) => path.startsWith('gestalt/')));
    assert.equal(box.git('status', '--porcelain'), '');
    assert.equal(box.remoteTip(), box.git('rev-parse', 'HEAD'));
  });
});
