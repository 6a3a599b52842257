import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { running } from '../../../src/agents/claude/find';
import { runningSessions } from '../../../src/agents/copilot/find';
import { beganAfter, isReused } from '../../../src/sessions/process';
import { projectOf } from '../../../src/store/project';
import { surroundingsOf } from '../../../src/store/surroundings';
import { driftFinder } from '../../../src/workflows/drift';
import { KnownSession } from '../../harness/blocks';
import { useSandbox } from '../../harness/sandbox';
import { geminiHeader, geminiRow } from '../readers/samples';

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

  const beforeThisProcess = new Date(performance.timeOrigin - 60_000);

  it('does not make a Copilot CLI session look active', async () => {
    const lock = (id: string): string =>
      sandbox.write(join(sandbox.home, `.copilot/session-state/${id}/inuse.${process.pid}.lock`), '');
    lock('live');
    utimesSync(lock('stale'), beforeThisProcess, beforeThisProcess);
    assert.deepEqual(await runningSessions(), [{ id: 'live', pid: process.pid }]);
  });

  it('is not called running in a block, unlike one that began after a long wait for approval', () => {
    const started = (command: string, timestamp: Date): object => ({
      name: 'run_shell_command',
      args: { command },
      status: 'success',
      timestamp,
      result: [{ functionResponse: { response: { output: `Command is running in background. PID: ${process.pid}` } } }],
    });
    const blockOf = (call: object): string => {
      const reply = geminiRow('b', 'gemini', '', { timestamp: beforeThisProcess, toolCalls: [call] });
      const rows = [geminiHeader, geminiRow('a', 'user', 'Serve the shop.'), reply];
      const path = sandbox.write('chat.jsonl', rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
      return JSON.parse(sandbox.distill(['save', '--transcript', path, '--json']).stdout).block.text;
    };
    const stale = blockOf(started('npm run dev', beforeThisProcess));
    assert.match(stale, /- Not seen to end, started .*`npm run dev`/);
    assert.doesNotMatch(stale, /ps -p/);
    assert.match(blockOf(started('npm run serve', new Date())), /- Running, process \d+.*`npm run serve`/);
  });

  it('does not hide from a resume that the saved process has ended', async function () {
    if (process.platform !== 'linux') this.skip();
    const session = new KnownSession(sandbox.project);
    const then = await surroundingsOf(session.ledger, [], [{ ...session.item('process', 'serve'), pid: process.pid }]);
    const driftSince = await driftFinder(projectOf(sandbox.project));
    assert.deepEqual(await driftSince(then), []);
    then.processes[0].start = String(Number(then.processes[0].start) - 1);
    assert.deepEqual(await driftSince(then), [`Process ${process.pid} has ended: \`serve\`.`]);
  });

  it('is known by the date that ps prints, whatever the time zone', async () => {
    const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
    const start = execFileSync('ps', ['-o', 'lstart=', '-p', String(process.pid)], { env, encoding: 'utf8' }).trim();
    process.env.TZ = 'Asia/Tokyo';
    assert.equal(await isReused(process.pid, start, 'darwin'), false);
    assert.equal(await isReused(process.pid, 'Mon Jan  5 09:00:00 2015', 'darwin'), true);
    assert.equal(await beganAfter(process.pid, Date.now(), 'darwin'), false);
    assert.equal(await beganAfter(process.pid, beforeThisProcess.getTime(), 'darwin'), true);
  });
});
