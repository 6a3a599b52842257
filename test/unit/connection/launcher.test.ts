import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  hookCommand,
  isHookCommand,
  launcherPath,
  launcherWorks,
  writeLauncher,
} from '../../../src/connection/launcher';
import { useSandbox } from '../../harness/sandbox';

describe('The launcher', () => {
  const sandbox = useSandbox();
  const version = (name) =>
    sandbox.write(
      `${name}/cli.js`,
      `console.log(${JSON.stringify(name)}, ...process.argv.slice(2), process.env.DISTILL_HOME)`,
    );
  const runHook = (command) => {
    const { status, stdout, stderr } = spawnSync('sh', ['-c', command], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH },
    });
    return [status, stdout + stderr];
  };
  let store;
  beforeEach(() => {
    store = process.env.DISTILL_HOME = join(sandbox.home, `it's $(a) "störe"`);
  });

  it('runs the updated command line through the same hook command, in its own store', async () => {
    await writeLauncher(version('old'));
    const command = hookCommand('claude');
    await writeLauncher(version("it's new"));
    assert.deepEqual(runHook(command), [0, `it's new hook claude ${store}\n`]);
    assert.ok(isHookCommand(command, 'claude') && (await launcherWorks()));
  });

  it('finds Node on the PATH once the runtime that wrote it has gone', async () => {
    await writeLauncher(version('one'), join(sandbox.folder, 'gone'));
    assert.deepEqual(runHook(hookCommand('codex')), [0, `one hook codex ${store}\n`]);
  });

  it('does not run on a Node that is too old, and says which is needed', async () => {
    await writeLauncher(version('one'), join(sandbox.folder, 'gone'));
    const older = sandbox.write('older.js', "Object.defineProperty(process.versions, 'node', { value: '18.20.8' });");
    const env = { PATH: process.env.PATH, NODE_OPTIONS: `--require ${older}` };
    const run = (...args) => spawnSync(launcherPath(), args, { encoding: 'utf8', env });
    const [hook, status] = [run('hook', 'claude'), run('status')];
    assert.deepEqual([hook.status, hook.stdout + hook.stderr, status.status, status.stdout], [0, '', 1, '']);
    assert.match(status.stderr, /Node\.js 20 or later/);
  });

  it('leaves no failing hook after an uninstall, and tells a person what is missing', async () => {
    await writeLauncher(join(sandbox.folder, 'uninstalled/cli.js'));
    assert.deepEqual(runHook(hookCommand('claude')), [0, '']);
    assert.equal(await launcherWorks(), false);
    const { status, stderr } = spawnSync(launcherPath(), ['status'], { encoding: 'utf8' });
    assert.deepEqual([status, /no longer installed/.test(stderr)], [1, true]);

    rmSync(store, { recursive: true });
    assert.deepEqual(runHook(hookCommand('claude')), [0, '']);
  });
});
