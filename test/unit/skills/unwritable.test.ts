import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cli, useSandbox } from '../../harness/sandbox';
import { chat, contentsOf, libraryIn, sessionIn, skillText } from '../../harness/skills';

const RULE = 'Never edit the generated client by hand.';
const NAME = 'project-conventions';

describe('a skill folder that cannot be written', () => {
  const sandbox = useSandbox();
  const listing = () => JSON.parse(sandbox.distill(['skills', '--json']).stdout);
  const names = (group) => listing()[group].map(({ name }) => name);
  const reflection = () => {
    chat(sessionIn(sandbox.project, 1), RULE).save();
    return ['reflect', '--transcript', chat(sessionIn(sandbox.project, 2), RULE).save()];
  };

  /** Root ignores modes, hence the mounts. The project is one too, so that a skill leaves it only by a copy. */
  function withReadOnly(name, args) {
    const folder = join(sandbox.project, name);
    mkdirSync(folder, { recursive: true });
    const mount = 'mount --bind . . && mount --bind "$0" "$0" && mount -o remount,ro,bind "$0" && exec "$@"';
    const user = process.getuid() === 0 ? [] : ['--map-root-user'];
    const call = [...user, '--mount', 'sh', '-c', mount, folder, process.execPath, cli, ...args];
    return spawnSync('unshare', call, { cwd: sandbox.project, encoding: 'utf8' });
  }

  function withFileAt(name, args) {
    rmSync(join(sandbox.project, name), { recursive: true, force: true });
    const file = sandbox.write(name, '');
    const result = sandbox.distill(args);
    rmSync(file);
    return result;
  }

  const needsMounts = (test) => withReadOnly('probe', ['--version']).status === 0 || test.skip();

  for (const [run, folder, cause] of [
    [withFileAt, '.agents', 'is not a folder'],
    [withFileAt, '.agents/skills', 'is not a folder'],
    [withFileAt, '.claude/skills', 'is not a folder'],
    [withReadOnly, '.agents/skills', 'folder is read-only'],
    [withReadOnly, '.claude/skills', 'folder is read-only'],
  ]) {
    it(`says "this ${cause}" of ${folder}, and keeps the proposal until it can be accepted`, async function () {
      if (run === withReadOnly) needsMounts(this);
      await libraryIn(sandbox.project, { 'skills.autoApply': true });
      const sentence = `Nothing changed, as this ${cause}: ${join(sandbox.project, folder)}\n`;
      const reflected = run(folder, reflection());
      assert.deepEqual([reflected.status, reflected.stderr], [0, `Warning: ${sentence}`]);
      const accepted = run(folder, ['skills', 'accept', NAME]);
      assert.deepEqual([accepted.status, accepted.stderr], [1, `distill: ${sentence}`]);
      assert.deepEqual([names('inbox'), contentsOf(sandbox.project)], [[NAME], {}]);
      sandbox.distill(['skills', 'accept', NAME]);
      assert.deepEqual([names('inbox'), names('distilled')], [[], [NAME]]);
    });
  }

  for (const folder of ['.agents/skills', '.agents/skills/one/scripts']) {
    it(`leaves one whole copy of a skill that cannot be taken out of ${folder}`, function () {
      needsMounts(this);
      sandbox.write('.agents/skills/one/SKILL.md', skillText('one'));
      sandbox.write('.agents/skills/one/scripts/go.sh', 'go');
      const before = contentsOf(sandbox.project);
      for (const action of ['archive', 'move']) {
        const { stderr } = withReadOnly(folder, ['skills', action, 'one']);
        assert.equal(
          stderr,
          `distill: Nothing changed, as this folder is read-only: ${join(sandbox.project, folder)}\n`,
        );
      }
      assert.deepEqual([contentsOf(sandbox.project), names('other'), names('archived')], [before, ['one'], []]);
    });
  }
});
