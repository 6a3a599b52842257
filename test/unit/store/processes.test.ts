import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { listBlocks } from '../../../src/store/blocks';
import { distillHome } from '../../../src/store/home';
import { projectOf } from '../../../src/store/project';
import { openSession } from '../../../src/workflows/open';
import { saveBlock } from '../../../src/workflows/save-block';
import { count, edit, EMPTY_INVENTORY, KnownSession, read } from '../../harness/blocks';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { cli, fixture, useSandbox } from '../../harness/sandbox';

describe('saves by separate processes', function () {
  this.timeout(300_000);
  const sandbox = useSandbox();
  const transcript = (number) =>
    new ClaudeTranscript({ cwd: sandbox.project, id: `5e55101${number}-0000-4000-8000-000000000001` })
      .human(`Build feature ${number}. Never touch the folder vendor${number}.`)
      .reply('Done.');

  it('lose nothing when they run at once, on one name', async () => {
    const run = (number) =>
      promisify(execFile)(
        process.execPath,
        [cli, 'save', '--transcript', transcript(number).save(), '--name', 'work', '--note', `vendor${number}`],
        {
          cwd: sandbox.project,
        },
      );
    await Promise.all([1, 2, 3].map(run));
    const project = projectOf(sandbox.project);
    const blocks = await listBlocks(project);
    assert.deepEqual(blocks.map(({ workstream }) => workstream).sort(), ['work', 'work-2', 'work-3']);
    assert.deepEqual(blocks.map(({ text }) => /vendor(\d)/.exec(text)[1]).sort(), ['1', '2', '3']);
    assert.equal(count(read(join(project.folder, 'MANIFEST.md')), '^compact-resume'), 3);
  });

  it('lose nothing when one is killed at each of its writes', async () => {
    const session = new ClaudeTranscript({ cwd: sandbox.project }).human('Build the orders list.').reply('Done.');
    const path = session.save();
    const save = async () =>
      saveBlock({ session: await openSession({ path }, { cwd: sandbox.project }), inventory: EMPTY_INVENTORY });
    const { file } = await new KnownSession(sandbox.project, session.id)
      .rule('Never touch the folder vendor1.')
      .fact('decision', 'I chose SQLite over Postgres because it needs no server.')
      .save();
    edit(file, /- Never touch the folder.*/, '- Typed by me.');
    const before = read(file);
    session.human('Now add paging to the orders list.').save();
    const copy = join(sandbox.folder, 'copy');
    cpSync(distillHome(), copy, { recursive: true });

    const outcomes = new Set();
    for (let write = 1; ; write++) {
      const args = [
        '--require',
        fixture('store/kill-at-write.cjs'),
        cli,
        'save',
        '--transcript',
        path,
        '--note',
        'add paging',
      ];
      const env = { ...process.env, KILL_AT_WRITE: String(write) };
      const { signal, status, stderr } = spawnSync(process.execPath, args, { cwd: sandbox.project, env });
      if (signal !== 'SIGKILL') {
        assert.equal(status, 0, String(stderr));
        break;
      }
      outcomes.add(read(file) === before ? 'old' : 'new');
      if (read(file) !== before) assert.match(read(file), /Typed by me[^]*add paging[^]*-->\n$/);
      ageLocks();
      const { name, text } = await save();
      assert.deepEqual([name, count(text, 'Typed by me'), count(text, 'Never touch')], ['project/main', 1, 0]);
      assert.deepEqual(
        [count(read(file), '## Session State'), read(file).match(/· Decision · .*SQLite/g).length],
        [1, 1],
      );
      rmSync(distillHome(), { recursive: true });
      cpSync(copy, distillHome(), { recursive: true });
    }
    assert.deepEqual([...outcomes], ['old', 'new']);
  });

  /** Stands for the wait after which a dead process's lock is taken over. */
  function ageLocks() {
    const locks = readdirSync(distillHome(), { recursive: true }).filter((name) => name.endsWith('.lock'));
    for (const lock of locks) utimesSync(join(distillHome(), lock), 0, 0);
  }
});
