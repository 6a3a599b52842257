import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { addRemote, commitFiles, git, makeRepository } from '../../harness/git';
import { useSaving } from '../../harness/saving';

describe('a commit that the session made outside its own working tree', () => {
  const box = useSaving();
  let tree;
  /** `isQuiet` is for a commit whose hash the session never saw. */
  function commitInWorktree({ flags = ['--detach'], isQuiet = false } = {}) {
    box.clean();
    tree = join(box.folder, 'trial');
    box.git('worktree', 'add', ...flags, tree);
    process.env.GIT_AUTHOR_DATE = '2026-03-02T10:00:00Z';
    const hash = commitFiles(tree, { 'upload.js': '1\n' }, 'Add retries').slice(0, 7);
    delete process.env.GIT_AUTHOR_DATE;
    const printed = `[${flags[1] ?? 'detached HEAD'} ${hash}] Add retries`;
    box.transcript
      .bash(`git worktree add ${flags.join(' ')} "$TRIAL"`)
      .bash(`git -C "$TRIAL" commit ${isQuiet ? '-q ' : ''}-m "Add retries"`, isQuiet ? '' : printed)
      .reply('Committed.');
    return hash;
  }
  const remove = () => box.git('worktree', 'remove', tree);

  for (const isQuiet of [false, true]) {
    for (const [fate, end] of [
      ['removed', remove],
      ['deleted', () => rmSync(tree, { recursive: true })],
      ['kept', () => {}],
    ]) {
      it(`is not safe in a detached worktree that was ${fate}${isQuiet ? ', with no hash printed' : ''}`, () => {
        const hash = commitInWorktree({ isQuiet });
        end();
        box.write('other.js', '2\n');
        const { block } = box.unsafe(new RegExp(`git branch NAME ${hash}`), '--yes');
        assert.match(block, /and on no branch: 1 commit/);
        box.git('cherry-pick', hash);
        box.safe('--yes');
      });
    }

    it(`is safe when its branch was squashed and deleted${isQuiet ? ', with no hash printed' : ''}`, () => {
      commitInWorktree({ flags: ['-b', 'retries'], isQuiet });
      remove();
      box.git('merge', '--squash', 'retries');
      box.git('commit', '--message', 'Retry uploads');
      box.git('branch', '-D', 'retries');
      box.safe('--yes');
    });
  }

  for (const [operands, isSafe] of [
    ['../trial', true],
    ['../trial feature/retries 2>&1', true],
    ['../trial origin/main', false],
    ['../trial v1.2', false],
  ]) {
    it(`is ${isSafe ? 'safe' : 'not safe'} when no branch has it after git worktree add ${operands}`, () => {
      box.clean();
      tree = join(box.folder, 'trial');
      box.git('worktree', 'add', ...(isSafe ? ['-b', 'retries'] : ['--detach']), tree);
      commitFiles(tree, { 'upload.js': '1\n' }, 'Add retries');
      box.transcript.bash(`git worktree add ${operands}`).bash('git -C ../trial commit -qm "Add retries"');
      remove();
      if (isSafe) {
        box.git('branch', '-D', 'retries');
        box.safe('--yes');
      } else box.unsafe(/git branch NAME/, '--yes');
    });
  }

  it('is not pushed from a repository that one command made for an experiment', () => {
    box.clean();
    const trial = makeRepository(join(box.folder, 'trial'));
    const remote = addRemote(trial);
    const before = git(remote, 'rev-parse', 'main');
    commitFiles(trial, { 'README.md': '2\n' }, 'First try');
    box.transcript.bash(`cd /tmp && git init -q ${trial} && git -C ${trial} commit -qam "First try"`);
    box.safe('--yes');
    assert.equal(git(remote, 'rev-parse', 'main'), before);
  });

  it('is not safe on the branch of a removed worktree, with no hash printed', () => {
    commitInWorktree({ flags: ['-b', 'retries'], isQuiet: true });
    remove();
    assert.match(box.unsafe(/committed on retries, which is not pushed/, '--yes').block, /1 commit not pushed/);
  });

  it('is safe when it was amended there, and then merged', () => {
    commitInWorktree();
    box.write(join(tree, 'upload.js'), '2\n');
    git(tree, 'commit', '--all', '--amend', '--message', 'Retry uploads');
    box.git('merge', git(tree, 'rev-parse', 'HEAD'));
    remove();
    box.safe('--yes');
  });

  it('is not safe when the session ran in that worktree', () => {
    const hash = commitInWorktree();
    box.transcript = new ClaudeTranscript({ cwd: tree, branch: 'detached HEAD' })
      .human('Commit.')
      .commit(hash, 'Add retries');
    remove();
    box.unsafe(/trial is gone/, '--yes');
  });

  for (const command of [
    'git -C ../library commit -am',
    'npm test && cd ../library && git commit -am',
    'git -C ../library commit -qam',
    'cd ~/../library && git commit -am',
  ]) {
    it(`is pushed from another repository after ${command}`, () => {
      box.clean();
      const library = makeRepository(join(box.folder, 'library'));
      const remote = addRemote(library);
      const hash = commitFiles(library, { 'README.md': '2\n' }, 'Raise the version');
      box.transcript.bash(
        `${command} "Raise the version"`,
        command.includes('-q') ? '' : `[main ${hash.slice(0, 7)}] Raise the version`,
      );
      box.safe('--yes');
      assert.equal(git(remote, 'rev-parse', 'main'), hash);
    });
  }

  it('is made by the sync where the session edited a file by a path from the home folder', () => {
    box.clean();
    const remote = addRemote(makeRepository(join(box.home, 'library')));
    box.write(join(box.home, 'library/notes.md'), '2\n');
    box.transcript.bash('echo 2 > ~/library/notes.md');
    assert.match(box.command('wrap-up', '--dry-run').stdout, /\[x\] notes\.md \(new\)/);
    box.safe('--yes');
    assert.equal(git(remote, 'show', 'main:notes.md'), '2');
  });
});
