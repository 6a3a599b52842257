import assert from 'node:assert/strict';
import { cpSync, mkdirSync, renameSync } from 'node:fs';
import { makeRepository } from '../../harness/git';
import { useSaving } from '../../harness/saving';

describe('a project that was renamed', () => {
  const box = useSaving();
  function rename() {
    const moved = `${box.project}-renamed`;
    renameSync(box.project, moved);
    return (...args) => box.distill(args, { cwd: moved });
  }

  it('is not safe to clear from the session that worked under its old name', () => {
    box.dirty();
    box.transcript.save();
    const { status, stdout } = rename()('wrap-up', '--yes', '--transcript', box.transcript.path);
    assert.match(stdout, /^# Not safe to clear[^]*is gone, so what the session changed there could not be checked/);
    assert.equal(status, 1);
  });

  it('is told where its blocks are, and has them once they are copied', () => {
    box.dirty();
    box.safe('--yes');
    const distill = rename();
    const [, from, to] = /seems to have moved .* copy what (.+) holds into (.+)\.$/m.exec(distill('resume').stderr);
    cpSync(from, to, { recursive: true });
    assert.match(distill('resume').stdout, /add retries to the uploader/);
  });

  it('is not taken for another repository', () => {
    box.dirty();
    box.safe('--yes');
    rename();
    const other = `${box.project}-other`;
    mkdirSync(other);
    makeRepository(other);
    assert.match(box.distill(['resume'], { cwd: other }).stderr, /Nothing is saved for \S+ yet/);
  });
});
