import assert from 'node:assert/strict';
import { join } from 'node:path';
import { git } from '../../harness/git';
import { useSaving } from '../../harness/saving';

describe('a branch that git is set to push in its own way', () => {
  const box = useSaving();

  for (const [setting, value] of [
    ['branch.main.pushremote', '../fork.git'],
    ['branch.main.remote', '../fork.git'],
    ['remote.origin.push', 'HEAD:refs/for/main'],
    ['remote.origin.push', 'refs/heads/*:refs/for/*'],
  ]) {
    it(`is committed and not pushed to origin when ${setting} is ${value}`, () => {
      box.dirty();
      const before = box.remoteTip();
      box.git('config', setting, value);
      box.unsafe(new RegExp(`The push was held back: ${setting} sends this branch elsewhere`), '--yes');
      assert.deepEqual([box.committed(), box.remoteTip()], [['upload.js'], before]);
      box.safe('--no-push');
    });
  }

  for (const [setting, value] of [
    ['branch.main.remote', '.'],
    ['remote.origin.push', 'HEAD'],
    ['remote.origin.push', '+refs/heads/*:refs/heads/*'],
    ['remote.origin.push', 'HEAD:main'],
  ]) {
    it(`is pushed when ${setting} is ${value}`, () => {
      box.dirty();
      box.git('config', setting, value);
      box.safe('--yes');
      assert.equal(box.remoteTip(), box.git('rev-parse', 'HEAD'));
    });
  }

  it('goes to the fork that pushRemote names, and keeps its upstream', () => {
    box.dirty();
    const [before, fork] = [box.remoteTip(), join(box.folder, 'fork.git')];
    box.git('init', '--bare', fork);
    box.git('remote', 'add', 'fork', fork);
    box.git('config', 'branch.main.pushRemote', 'fork');
    box.safe('--yes');
    assert.deepEqual([git(fork, 'rev-parse', 'main'), box.remoteTip()], [box.git('rev-parse', 'HEAD'), before]);
    assert.equal(box.git('config', 'branch.main.remote'), 'origin');
  });
});
