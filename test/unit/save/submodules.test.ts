import assert from 'node:assert/strict';
import { join } from 'node:path';
import { addRemote, commitFiles, git, makeRepository, setIdentity } from '../../harness/git';
import { useSaving } from '../../harness/saving';

describe('a submodule', () => {
  const box = useSaving();
  /** Adds and pushes a submodule, and returns its remote. */
  const addSubmodule = (parent, name) => {
    const remote = addRemote(makeRepository(join(box.folder, name)));
    git(parent, '-c', 'protocol.file.allow=always', 'submodule', 'add', remote, name);
    git(parent, 'commit', '--message', `Add ${name}`);
    git(parent, 'push');
    setIdentity(join(parent, name));
    return remote;
  };
  const workIn = (folder) => box.transcript.create(box.write(`${folder}/fix.js`, '1\n')).reply('Fixed.');

  for (const setting of [
    'submodule.library.ignore dirty',
    'submodule.library.ignore all',
    'diff.ignoreSubmodules all',
    'status.showUntrackedFiles no',
  ]) {
    it(`gets its pointer committed under ${setting}, when the session worked in it`, () => {
      box.clean();
      const library = addSubmodule(box.project, 'library');
      box.git('config', '--global', ...setting.split(' '));
      workIn('library');
      const { status, stderr } = box.command('wrap-up', '--yes');
      assert.deepEqual([status, stderr], [0, '']);
      assert.equal(git(library, 'show', 'main:fix.js'), '1');
      assert.equal(git(box.remote, 'rev-parse', 'main:library'), git(library, 'rev-parse', 'main'));
      assert.equal(box.git('status', '--porcelain', '--ignore-submodules=none'), '');
    });
  }

  it('does not make the block deny the remote of its holder, when it has none itself', () => {
    box.clean();
    addSubmodule(box.project, 'library');
    git(join(box.project, 'library'), 'remote', 'remove', 'origin');
    workIn('library');
    assert.match(box.safe('--yes').block, /State:.*all committed, and pushed but for 1 repository with no remote\./);
  });

  it('gets each pointer committed on the way to one that it holds', () => {
    box.clean();
    const library = addSubmodule(box.project, 'library');
    const core = addSubmodule(join(box.project, 'library'), 'core');
    box.git('commit', '--all', '--message', 'Take the core');
    box.git('config', '--global', 'diff.ignoreSubmodules', 'all');
    workIn('library/core');
    box.safe('--yes');
    assert.equal(git(core, 'show', 'main:fix.js'), '1');
    assert.equal(git(library, 'rev-parse', 'main:core'), git(core, 'rev-parse', 'main'));
    assert.equal(git(box.remote, 'rev-parse', 'main:library'), git(library, 'rev-parse', 'main'));
  });

  it('is left alone when git is set to pass over it and the session did not work in it', () => {
    box.dirty();
    addSubmodule(box.project, 'library');
    box.git('config', 'submodule.library.ignore', 'dirty');
    box.write('library/README.md', 'built\n');
    box.safe('--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
    assert.equal(git(join(box.project, 'library'), 'status', '--porcelain'), ' M README.md');
  });

  it('is not set back by a checkout that a pull left behind, unless that is staged', () => {
    box.dirty();
    addSubmodule(box.project, 'library');
    const library = join(box.project, 'library');
    const pulled = commitFiles(library, { 'fix.js': '1\n' }, 'Fix');
    git(library, 'push');
    box.git('commit', '--all', '--message', 'Take the fix');
    git(library, 'checkout', 'HEAD~');
    assert.match(box.safe('--yes').report, /Uncommitted: `library` \(lacks the recorded commit/);
    assert.equal(git(box.remote, 'rev-parse', 'main:library'), pulled);
    box.git('add', 'library');
    box.safe('--yes');
    assert.equal(git(box.remote, 'rev-parse', 'main:library'), git(library, 'rev-parse', 'HEAD'));
  });
});
