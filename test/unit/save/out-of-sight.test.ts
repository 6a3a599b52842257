import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ignoredAmong } from '../../../src/git/aside';
import { addRemote, commitFiles, git, makeRepository } from '../../harness/git';
import { useSaving } from '../../harness/saving';

describe('work that git status does not show', () => {
  const box = useSaving();
  const commitOnBranch = () => {
    box.clean();
    box.git('switch', '--quiet', '--create', 'retries');
    const hash = commitFiles(box.project, { 'upload.js': '1\n' }, 'Add retries').slice(0, 7);
    box.transcript.commit(hash, 'Add retries').reply('Committed.');
    return hash;
  };

  it('is not safe while a commit of the session is only on another local branch', () => {
    const hash = commitOnBranch();
    box.git('switch', '--quiet', 'main');
    const { report, block } = box.unsafe(/This session committed on retries, which is not pushed/, '--yes');
    assert.ok(report.includes(`Unpushed on other branches: ${hash} Add retries (\`retries\`)`), report);
    assert.match(block, /\*\*State:\*\*.*, 1 commit not pushed\./);
    assert.ok(block.includes(`  - \`${hash}\` Add retries (\`retries\`)`), block);
    box.safe('--no-push');
    box.git('push', '--quiet', 'origin', 'retries');
    assert.match(box.safe('--yes').block, /all committed and pushed/);
  });

  it('does not say that all is pushed when a commit on another branch printed no hash', () => {
    box.clean();
    box.git('switch', '--create', 'retries');
    const hash = commitFiles(box.project, { 'upload.js': '1\n' }, 'Add retries').slice(0, 7);
    box.git('switch', 'main');
    const { report, block } = box.safe('--yes');
    assert.ok(report.includes(`Unpushed on other branches: ${hash} Add retries`), report);
    assert.match(block, /\*\*State:\*\*.*, 1 commit not pushed\./);
  });

  it('does not ask for a branch that was pushed and then deleted there, nor push it again', () => {
    commitOnBranch();
    box.git('push', '--quiet', '--set-upstream', 'origin', 'retries');
    box.git('push', '--quiet', 'origin', ':retries');
    box.git('switch', '--quiet', 'main');
    box.safe('--yes');
    box.git('switch', '--quiet', 'retries');
    box.git('push', '--quiet', 'origin', 'retries:main');
    box.safe('--yes');
    assert.equal(git(box.remote, 'branch', '--format=%(refname:short)'), 'main');
  });

  it('saves the block when another branch is broken, and does not say that all is pushed', () => {
    commitOnBranch();
    box.write('.git/refs/heads/broken', `${'1'.repeat(40)}\n`);
    const { block } = box.run('save');
    assert.match(block, /Its other branches and stashes could not be read/);
    assert.doesNotMatch(block, /all committed and pushed|not found in the repository/);
  });

  it('marks a commit that was amended away, though git still holds its object', () => {
    const hash = commitOnBranch();
    box.git('commit', '--quiet', '--amend', '--message', 'Retry uploads');
    const { report, block } = box.safe('--yes');
    assert.ok(block.includes(`\`${hash}\` Add retries (not found in the repository`));
    assert.doesNotMatch(report, /Left on no branch/);
  });

  function leaveDetached() {
    box.git('switch', '--detach');
    const hash = commitFiles(box.project, { 'upload.js': '1\n' }, 'Add retries').slice(0, 7);
    box.git('switch', 'main');
    return hash;
  }

  for (const way of ['merge', 'cherry-pick']) {
    it(`is not safe while a commit is left on a detached HEAD, until a ${way} takes it`, () => {
      box.clean();
      const hash = leaveDetached();
      box.transcript.commit(hash, 'Add retries').reply('Committed.');
      commitFiles(box.project, { 'other.js': '2\n' }, 'Go on');
      const left = box.unsafe(new RegExp(`git branch NAME ${hash}`), '--yes');
      assert.match(left.report, new RegExp(`Left on no branch.*: ${hash} Add retries`));
      assert.match(left.block, new RegExp(`and on no branch: 1 commit\\n  - .${hash}. Add retries`));
      box.unsafe(/left on a detached HEAD/, '--yes', '--no-push');
      assert.equal(box.run('save', '--commit').status, 0);
      box.git(way, hash);
      assert.doesNotMatch(box.safe('--yes').report, /Left on no branch/);
    });
  }

  it('finds such a commit when the session never printed its hash, and with no remote', () => {
    makeRepository(box.project);
    const hash = leaveDetached();
    box.unsafe(new RegExp(`git branch NAME ${hash}`), '--yes');
    box.git('branch', 'retries', hash);
    box.safe('--yes');
  });

  it('is safe when such a commit was given a branch, and then amended there', () => {
    box.clean();
    box.git('switch', '--detach');
    commitFiles(box.project, { 'upload.js': '1\n' }, 'Add retries');
    box.git('switch', '--create', 'retries');
    box.write('upload.js', '2\n');
    box.git('commit', '--all', '--amend', '--no-edit');
    assert.doesNotMatch(box.safe('--yes').report, /Left on no branch/);
  });

  it('is safe when commits that a bisect visited were squashed', () => {
    box.clean();
    for (const retries of [1, 2, 3, 4]) commitFiles(box.project, { 'upload.js': `${retries}\n` }, 'Retry more');
    box.git('bisect', 'start', 'HEAD', 'HEAD~4');
    box.git('bisect', 'reset');
    box.git('reset', '--soft', 'HEAD~4');
    box.git('commit', '--message', 'Add retries');
    assert.doesNotMatch(box.safe('--yes').report, /Left on no branch/);
  });

  it('passes over one from before the session, and a fetched one that was only looked at', () => {
    box.clean();
    process.env.GIT_COMMITTER_DATE = '2025-01-01T00:00:00Z';
    leaveDetached();
    delete process.env.GIT_COMMITTER_DATE;
    box.git('switch', '--detach', box.git('commit-tree', '-p', 'HEAD', '-m', 'Theirs', 'HEAD^{tree}'));
    box.git('switch', 'main');
    assert.doesNotMatch(box.safe('--yes').report, /Left on no branch/);
  });

  it('lists a stash that was made since the work began, and no older one', () => {
    box.dirty();
    process.env.GIT_COMMITTER_DATE = '2025-01-01T00:00:00Z';
    box.git('stash', '--include-untracked', '--message', 'Last year');
    process.env.GIT_COMMITTER_DATE = '2026-03-02T10:00:00Z';
    box.work();
    box.git('stash', '--include-untracked', '--message', 'Half the retries');
    const { report, block } = box.safe('--yes');
    assert.match(block, /\*\*State:\*\*.*, 1 stash kept\./);
    for (const text of [report, block]) {
      assert.match(text, /`stash@\{0\}` On main: Half the retries/);
      assert.doesNotMatch(text, /Last year/);
    }
  });

  for (const flag of ['--assume-unchanged', '--skip-worktree']) {
    it(`lists the session's files that are ignored or marked ${flag}`, () => {
      box.dirty();
      box.write('.git/info/exclude', 'upload.js\nbuilt.js\n');
      box.write('built.js', '1\n');
      box.git('update-index', flag, 'README.md');
      box.write('README.md', '# Uploader\n');
      box.transcript.edit('README.md').reply('Done.');
      const { report, block } = box.safe('--yes');
      assert.match(report, /^- Changed, but ignored by git: `upload\.js`, `README\.md`$/m);
      assert.match(block, /\*\*State:\*\*.*, 2 changed files ignored by git\./);
      assert.match(block, /ignored by git in .*: 2 files\n.*upload\.js`\n.*README\.md`\n/);
    });
  }

  it('finds a marked file by its exact name, among few paths or many', async () => {
    makeRepository(box.project, { '[id].js': '1\n', 'i.js': '1\n' });
    box.git('update-index', '--skip-worktree', '[id].js', 'i.js');
    const many = Array.from({ length: 200 }, (_, at) => `${at}.js`);
    for (const others of [[':!x'], many])
      assert.deepEqual(await ignoredAmong(box.project, ['[id].js', ...others]), ['[id].js']);
  });

  it('syncs the repository that a link in the project leads to', () => {
    box.clean();
    const library = makeRepository(join(box.folder, 'library'), { 'src/retry.js': '1\n' });
    const remote = addRemote(library);
    symlinkSync(join(library, 'src/retry.js'), join(box.project, 'upload.js'));
    box.work();
    box.safe('--yes');
    assert.equal(git(remote, 'show', 'main:src/retry.js'), 'export const retries = 3;');
  });

  it('leaves out a file whose name is not UTF-8, and commits nothing while it is staged', () => {
    box.dirty();
    writeFileSync(Buffer.from(join(box.project, 'café.txt'), 'latin1'), '1\n');
    assert.match(box.safe('--yes').report, /Uncommitted: `caf.\.txt` \(its name is not UTF-8\)/);
    box.git('add', '--all');
    box.unsafe(/is staged, and its name is not UTF-8/, '--yes');
    assert.equal(box.git('status', '--porcelain'), 'A  "caf\\351.txt"');
  });

  it('leaves a series of cherry-picks alone between two of its commits', () => {
    box.clean();
    box.git('switch', '--quiet', '--create', 'other');
    commitFiles(box.project, { 'README.md': 'theirs\n' }, 'One');
    commitFiles(box.project, { 'two.js': '2\n' }, 'Two');
    box.git('switch', '--quiet', 'main');
    commitFiles(box.project, { 'README.md': 'ours\n' }, 'Ours');
    assert.throws(() => box.git('cherry-pick', 'other~', 'other'));
    commitFiles(box.project, { 'README.md': 'both\n' }, 'One');
    box.unsafe(/A cherry-pick or revert is under way/, '--yes');
  });

  it('does not call git am a rebase', () => {
    box.clean();
    commitFiles(box.project, { 'README.md': 'theirs\n' }, 'Theirs');
    const patch = box.git('format-patch', '-1', '--output-directory', box.folder);
    commitFiles(box.project, { 'README.md': 'ours\n' }, 'Ours');
    assert.throws(() => box.git('am', patch));
    box.unsafe(/A git am is under way/, '--yes');
  });
});
