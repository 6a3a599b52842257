import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { liesIn } from '../../../src/sessions/paths';
import { chooseSession, findSessions } from '../../../src/workflows/open';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { git, makeRepository } from '../../harness/git';
import { useSandbox } from '../../harness/sandbox';
import { transcripts } from '../connection/transcripts';

describe('Finding and choosing sessions', () => {
  const sandbox = useSandbox();
  function session(id, cwd = sandbox.project, hoursAgo = 0) {
    const path = new ClaudeTranscript({ id, cwd }).human('Fix it.').reply('Done.').save();
    const when = new Date(Date.now() - hoursAgo * 3_600_000);
    utimesSync(path, when, when);
    return path;
  }
  const idsIn = async (...folders) => (await findSessions({ folders })).map(({ id }) => id).sort();
  const chosen = async (choice = {}) => (await chooseSession({ cwd: sandbox.project, ...choice })).path;

  it("finds a folder's sessions and its sub-folders', but not a neighbour's with a like name", async () => {
    session('own');
    session('below', join(sandbox.project, 'packages/my app'));
    session('neighbour', `${sandbox.project}-two`);
    session('headless', join(sandbox.project, 'distill-headless-x1'));
    sandbox.write(join(session('own'), '../titles.jsonl'), '{"type":"summary","summary":"A title","leafUuid":"x"}\n');
    assert.deepEqual(await idsIn(sandbox.project), ['below', 'own']);
    assert.deepEqual(await idsIn(sandbox.project, `${sandbox.project}-two`), ['below', 'neighbour', 'own']);
  });

  it('tells apart non-Latin folders that Claude Code files under one name', async () => {
    session('one', '/code/日本');
    session('other', '/code/中国');
    assert.deepEqual(await idsIn('/code/日本'), ['one']);
  });

  it('finds the sessions of every worktree from any of them, and through a link', async () => {
    const [tree, link] = ['tree', 'link'].map((name) => join(sandbox.folder, name));
    git(makeRepository(sandbox.project), 'worktree', 'add', tree);
    symlinkSync(sandbox.project, link);
    const [main, linked] = [session('main'), session('linked', tree)];
    for (const folder of [sandbox.project, tree, link]) assert.deepEqual(await idsIn(folder), ['linked', 'main']);
    assert.deepEqual([await chosen(), await chosen({ cwd: tree })], [main, linked]);
  });

  it('matches Windows paths in either case, and remote URIs', async () => {
    session('windows', 'C:\\Code\\My App');
    session('remote', '/srv/my app');
    assert.deepEqual(await idsIn('c:\\code\\My App', 'vscode-remote://ssh-remote%2Bbox/srv/my%20app'), [
      'remote',
      'windows',
    ]);
    assert.ok(liesIn('file:///c%3A/Code', 'C:\\code\\src'));
    assert.ok(liesIn('/caf\u00e9/', '/cafe\u0301/src'));
    assert.ok(!liesIn('/Code', '/code') && !liesIn('/code', '/code/../etc'));
  });

  it('looks in CLAUDE_CONFIG_DIR when that is set', async () => {
    session('usual');
    process.env.CLAUDE_CONFIG_DIR = join(sandbox.folder, 'other/.claude');
    const moved = new ClaudeTranscript({ id: 'moved', cwd: sandbox.project }).human('Hello.');
    moved.save(moved.pathIn(join(sandbox.folder, 'other')));
    assert.deepEqual(await idsIn(sandbox.project), ['moved']);
  });

  it('chooses the one active session, and the newest when none is active', async () => {
    session('oldest', sandbox.project, 48);
    const older = session('older', sandbox.project, 24);
    assert.equal(await chosen(), older);
    const fresh = session('fresh');
    assert.equal(await chosen(), fresh);
  });

  it('lists several active sessions and stops, unless the caller or a process settles it', async () => {
    const [first, second] = [session('first'), session('second')];
    await assert.rejects(chosen(), ({ message }) => message.includes('first') && message.includes('second'));
    sandbox.write(
      join(sandbox.home, '.claude/sessions/1.json'),
      JSON.stringify({ pid: process.pid, sessionId: 'first' }),
    );
    assert.equal(await chosen(), first);
    process.env.CLAUDE_CODE_SESSION_ID = 'second';
    assert.equal(await chosen(), second);
  });

  it("never takes another agent's session for that of the agent that calls", async () => {
    const path = session('other');
    process.env.OPENCODE = '1';
    await assert.rejects(chosen(), /own session was not found[^]*other {2}claude/);
    assert.equal(await chosen({ session: 'other' }), path);
  });

  it('never takes another session for a calling one that has no transcript', async () => {
    session('other');
    process.env.CLAUDE_CODE_SESSION_ID = 'unstored';
    const record = JSON.stringify({ pid: process.pid, sessionId: 'unstored' });
    sandbox.write(join(sandbox.home, '.claude/sessions/1.json'), record);
    await assert.rejects(chosen(), /own session was not found/);
  });

  it("gives a subagent, whose id is not listed, its agent's session", async () => {
    session('other');
    const rollout = transcripts.codex({ id: 'parent', cwd: sandbox.project, prompt: 'Fix it.' });
    const path = sandbox.write(join(sandbox.home, '.codex/sessions/2026/03/02/rollout-parent.jsonl'), rollout);
    process.env.CODEX_THREAD_ID = 'child';
    assert.equal(await chosen(), path);
  });

  it("chooses this working tree's session before that of a worktree inside it", async () => {
    const tree = join(sandbox.project, '.claude/worktrees/side');
    git(makeRepository(sandbox.project), 'worktree', 'add', tree);
    const [main, inner] = [session('main', join(sandbox.project, 'src'), 2), session('inner', tree)];
    assert.deepEqual([await chosen(), await chosen({ cwd: tree })], [main, inner]);
  });

  it('does not count a session as active for the lock of a Copilot CLI that was killed', async () => {
    const fileOf = (id, name) => join(sandbox.home, '.copilot/session-state', id, name);
    const [killed, current] = ['killed', 'current'].map((id) =>
      sandbox.write(fileOf(id, 'events.jsonl'), transcripts.copilot({ id, cwd: sandbox.project, prompt: 'Fix it.' })),
    );
    utimesSync(killed, 1, 1);
    sandbox.write(fileOf('killed', `inuse.${spawnSync(process.execPath, ['--version']).pid}.lock`), '');
    assert.equal(await chosen(), current);
  });

  it("passes over a folder or a process's record of Claude Code's that cannot be read", async () => {
    const path = session('own');
    symlinkSync('circle', join(sandbox.home, '.claude/projects/circle'));
    mkdirSync(join(sandbox.home, '.claude/sessions/1.json'), { recursive: true });
    assert.deepEqual([(await findSessions({})).map(({ id }) => id), await chosen()], [['own'], path]);
  });

  it('finds a session of any folder by its id or the start of it', async () => {
    const path = session('abcd-1', '/elsewhere');
    assert.equal(await chosen({ session: 'abcd' }), path);
    session('abcd-2', '/elsewhere');
    await assert.rejects(chosen({ session: 'abcd' }), /Several ids begin/);
    await assert.rejects(chosen({ session: 'none' }), /No session has the id/);
  });

  it("chooses the repository's session from one of its sub-folders", async () => {
    for (const name of ['.git', 'src']) mkdirSync(join(sandbox.project, name));
    const path = session('own');
    assert.equal(await chosen({ cwd: join(sandbox.project, 'src') }), path);
  });
});
