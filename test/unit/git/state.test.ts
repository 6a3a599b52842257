import assert from 'node:assert/strict';
import { join } from 'node:path';
import { hasCommit, repositoryState } from '../../../src/git/state';
import { addRemote, commitFiles, git, makeRepository } from '../../harness/git';
import { useSandbox } from '../../harness/sandbox';

describe('the state of a repository', () => {
  const sandbox = useSandbox();

  it('is absent outside a repository', async () => {
    assert.equal(await repositoryState(sandbox.project), undefined);
    sandbox.write('.git/left-behind', '');
    assert.equal(await repositoryState(sandbox.project), undefined);
  });

  it('lists what is uncommitted and unpushed, from any folder of the tree', async () => {
    addRemote(makeRepository(sandbox.project));
    const hash = commitFiles(sandbox.project, { 'src/a.js': 'a\n' }, 'Add a');
    sandbox.write('src/a.js', 'b\n');
    sandbox.write('new file.txt', 'new\n');
    const state = await repositoryState(join(sandbox.project, 'src'));
    assert.deepEqual(state.unpushed, [{ hash, subject: 'Add a' }]);
    assert.deepEqual(
      state.uncommitted.map(({ path, kind }) => `${kind} ${path}`),
      ['modified src/a.js', 'untracked new file.txt'],
    );
    assert.deepEqual(state.target, { remote: 'origin', branch: 'main', isNew: false, isDefault: true });
    assert.equal(await hasCommit(sandbox.project, hash.slice(0, 7)), true);
    assert.equal(await hasCommit(sandbox.project, 'f'.repeat(40)), false);
  });

  it('never aims a branch that was made from origin/main at main', async () => {
    addRemote(makeRepository(sandbox.project));
    git(sandbox.project, 'switch', '--create', 'topic', 'origin/main');
    const { target } = await repositoryState(sandbox.project);
    assert.deepEqual(target, { remote: 'origin', branch: 'topic', isNew: true, isDefault: false });
  });

  it("is read with the user's own git variables set, and not those of a calling hook", async () => {
    makeRepository(sandbox.project);
    Object.assign(process.env, {
      GIT_DIR: join(sandbox.folder, 'elsewhere'),
      GIT_SSH_COMMAND: 'ssh -v',
      EDITOR: 'vi',
      GIT_CONFIG_COUNT: '2',
      GIT_CONFIG_KEY_0: 'remote.given.url',
      GIT_CONFIG_VALUE_0: sandbox.folder,
      GIT_CONFIG_KEY_1: 'credential.helper',
      GIT_CONFIG_VALUE_1: 'cache',
    });
    assert.equal((await repositoryState(sandbox.project)).target.remote, 'given');
  });

  it('says so when git is not installed', async () => {
    makeRepository(sandbox.project);
    process.env.PATH = sandbox.home;
    await assert.rejects(repositoryState(sandbox.project), /git could not be run: check that it is installed/);
  });
});
