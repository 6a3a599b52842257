import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { running } from '../../../src/agents/claude/find';
import { isReused } from '../../../src/sessions/process';
import { useSandbox } from '../../harness/sandbox';

describe('a process id that went to another program', () => {
  const sandbox = useSandbox();

  it('does not make a Claude Code session look active', async function () {
    if (process.platform !== 'linux') this.skip();
    const program = join(sandbox.folder, 'a)b');
    symlinkSync('/bin/cat', program);
    const child = spawn(program);
    try {
      await once(child, 'spawn');
      const start = readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(' ')[21];
      const starts = { live: start, stale: String(Number(start) - 1), unknown: undefined, unread: 'yesterday' };
      for (const [sessionId, procStart] of Object.entries(starts)) {
        const record = JSON.stringify({ pid: child.pid, sessionId, procStart });
        sandbox.write(join(sandbox.home, `.claude/sessions/${sessionId}.json`), record);
      }
      assert.deepEqual((await running()).map(({ id }) => id).sort(), ['live', 'unknown', 'unread']);
    } finally {
      child.kill();
    }
  });

  it('is known by the date that ps prints, whatever the time zone', async () => {
    const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
    const start = execFileSync('ps', ['-o', 'lstart=', '-p', String(process.pid)], { env, encoding: 'utf8' }).trim();
    process.env.TZ = 'Asia/Tokyo';
    assert.equal(await isReused(process.pid, start, 'darwin'), false);
    assert.equal(await isReused(process.pid, 'Mon Jan  5 09:00:00 2015', 'darwin'), true);
  });
});
