import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectorById } from '../../../src/agents/connectors';
import { connectionOf } from '../../../src/connection/status';
import { leaveHandoff } from '../../../src/store/handoff';
import { logFile } from '../../../src/store/log';
import { projectOf } from '../../../src/store/project';
import { mirrorSettings } from '../../../src/store/settings';
import { answerHook } from '../../../src/workflows/hook';
import { openSession } from '../../../src/workflows/open';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { git, makeRepository } from '../../harness/git';
import { useSandbox } from '../../harness/sandbox';

const RULE = 'Never edit anything under vendor/quartz.';
const OTHER_RULE = 'Always answer in French.';

describe('A hook', () => {
  const sandbox = useSandbox();
  const session = (id, rule = RULE) => {
    const transcript = new ClaudeTranscript({ cwd: sandbox.project, id }).human(`Write the ${id} parser. ${rule}`);
    transcript.edit(`${id}.ts`).reply('Done.').save();
    return transcript;
  };
  const payloadOf = ({ id, path }, event, more) => ({
    session_id: id,
    transcript_path: path,
    hook_event_name: event,
    ...more,
  });
  const fire = async (transcript, event, more = {}, pid = 41) => {
    process.env.CLAUDE_PID = String(pid);
    const output = await answerHook(connectorById('claude'), payloadOf(transcript, event, more));
    return output.startsWith('{') ? JSON.parse(output).hookSpecificOutput.additionalContext : output;
  };
  const fresh = (id) => ({ id, path: join(sandbox.folder, `${id}.jsonl`) });
  const clear = async (transcript, pid, next = 'next') => {
    await fire(transcript, 'SessionEnd', { reason: 'clear' }, pid);
    return fire(fresh(next), 'SessionStart', { source: 'clear' }, pid);
  };
  const save = (transcript, ...more) => {
    const { status, stdout, stderr } = sandbox.distill(['save', '--transcript', transcript.path, ...more]);
    assert.equal(status, 0, stderr);
    return /distill-resume:\w+/.exec(stdout)[0];
  };

  it('takes a snapshot before a compaction, and gives the summariser the rules', async () => {
    assert.match(await fire(session('first'), 'PreCompact'), /^Session Distiller.*\n- Never edit anything under/);
    assert.ok(sandbox.distill(['resume']).stdout.includes(RULE));
    assert.ok((await connectionOf(connectorById('claude'))).lastRanAt > 0);
  });

  it("restores each of two sessions in one folder its own state, with its block's note", async () => {
    const [first, second] = [session('first'), session('second', OTHER_RULE)];
    save(first, '--note', 'The lexer is next.');
    const text = await fire(first, 'SessionStart', { source: 'compact' });
    assert.match(text, /^Session Distiller.*newest message outranks it/);
    assert.deepEqual(
      [RULE, 'The lexer is next.', OTHER_RULE].map((words) => text.includes(words)),
      [true, true, false],
    );
    const other = await fire(second, 'SessionStart', { source: 'compact' });
    assert.deepEqual(
      [RULE, 'The lexer is next.', OTHER_RULE].map((words) => other.includes(words)),
      [false, false, true],
    );
  });

  it('stays within 9,500 bytes and lets no secret out, however much there is to say', async () => {
    const key = ['ghp', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6'].join('_');
    const transcript = session('long');
    for (let n = 0; n < 150; n++)
      transcript
        .human(`Never touch módulo ${n} of the größe-${n} package when it holds ${key}, whatever happens.`)
        .reply('Noted.');
    transcript.save();
    for (const event of ['PreCompact', 'SessionStart', 'SubagentStart']) {
      const text = await fire(transcript, event, { source: 'compact' });
      assert.ok(text.includes('Never touch') && Buffer.byteLength(text) <= 9500 && !text.includes(key), event);
    }
  });

  it('gives a subagent the rules, unless that is switched off', async () => {
    const transcript = session('first');
    assert.ok((await fire(transcript, 'SubagentStart', { agent_id: 'a1' })).includes(RULE));
    await mirrorSettings(projectOf(sandbox.project), { 'hooks.subagentRules': false });
    assert.equal(await fire(transcript, 'SubagentStart', { agent_id: 'a1' }), '');
  });

  it('hands a save on once, and only to the process that cleared that session', async () => {
    const [first, second] = [session('first'), session('second', OTHER_RULE)];
    save(first);
    assert.equal(await clear(second, 42), '');
    assert.equal(await fire(fresh('started'), 'SessionStart', { source: 'startup' }), '');
    assert.ok((await clear(first, 41)).includes(RULE));
    assert.equal(await fire(fresh('again'), 'SessionStart', { source: 'clear' }, 41), '');
  });

  it('hands nothing on when the process has moved to another session since the save', async () => {
    const [first, second] = [session('first'), session('second', OTHER_RULE)];
    sandbox.write(
      join(sandbox.home, `.claude/sessions/${process.pid}.json`),
      JSON.stringify({ pid: process.pid, sessionId: 'first' }),
    );
    save(first);
    assert.equal(await clear(second, process.pid), '');
    save(first);
    assert.ok((await fire(fresh('next'), 'SessionStart', { source: 'clear' }, process.pid)).includes(RULE));
  });

  it('lets a handoff expire: for a clear after an hour, for its token after three days', async () => {
    const first = session('first');
    const age = (hours) => {
      const folder = join(sandbox.home, '.distill/handoffs');
      const path = join(folder, readdirSync(folder)[0]);
      writeFileSync(
        path,
        JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), leftAt: Date.now() - hours * 3_600_000 }),
      );
    };
    const prompt = save(first);
    age(73);
    assert.equal(await fire(fresh('next'), 'UserPromptSubmit', { prompt }), '');
    age(2);
    assert.equal(await clear(first, 41), '');
    assert.ok((await fire(fresh('next'), 'UserPromptSubmit', { prompt })).includes(RULE));
  });

  it('redeems a token for one of two prompts at once, and never in the session that left it', async () => {
    const first = session('first');
    const prompt = `Go on (${save(first)}).`;
    assert.equal(await fire(first, 'UserPromptSubmit', { prompt }), '');
    const texts = await Promise.all(['one', 'two'].map((id) => fire(fresh(id), 'UserPromptSubmit', { prompt })));
    assert.equal(texts.filter((text) => text.includes(RULE)).length, 1);
  });

  it('redeems a token after the worktree in which it was left has been removed', async () => {
    const tree = join(sandbox.folder, 'side');
    git(makeRepository(sandbox.project), 'worktree', 'add', tree);
    const transcript = new ClaudeTranscript({ cwd: tree }).human(`Write the parser. ${RULE}`).reply('Done.');
    transcript.save();
    const prompt = save(transcript);
    git(sandbox.project, 'worktree', 'remove', tree);
    assert.ok((await fire(fresh('next'), 'UserPromptSubmit', { prompt })).includes(RULE));
  });

  it('keeps a handoff whose block cannot be read', async () => {
    const token = await leaveHandoff(
      await openSession({ path: session('first').path }),
      'compact-resume-2026-03-02-gone',
    );
    await assert.rejects(fire(fresh('next'), 'UserPromptSubmit', { prompt: token }));
    assert.equal(readdirSync(join(sandbox.home, '.distill/handoffs')).length, 1);
  });

  it("does nothing when another agent runs it, or in a model's headless run", async () => {
    const payload = payloadOf(session('first'), 'SessionStart', { source: 'compact' });
    assert.equal(await answerHook(connectorById('codex'), payload), '');
    assert.equal(await answerHook(connectorById('copilot'), payload), '');
    assert.equal(await answerHook(connectorById('claude'), { ...payload, transcript_path: undefined }), '');
    const env = { ...process.env, DISTILL_HEADLESS: '1' };
    assert.equal(sandbox.distill(['hook', 'claude'], { input: JSON.stringify(payload), env }).stdout, '');
  });

  it('exits with 0, prints nothing and logs the cause on bad input', () => {
    const missing = JSON.stringify(payloadOf(fresh('gone'), 'SessionStart', { source: 'compact' }));
    for (const [agent, input] of [
      ['claude', ''],
      ['claude', missing.slice(0, 40)],
      ['claude', '[]'],
      ['claude', missing],
      ['nobody', missing],
    ]) {
      const { status, stdout, stderr } = sandbox.distill(['hook', agent], { input });
      assert.deepEqual([status, stdout, stderr], [0, '', '']);
    }
    assert.match(readFileSync(logFile(), 'utf8'), /not a JSON object[^]*gone\.jsonl[^]*no such agent/);
  });

  it('exits with 0 and prints nothing past its deadline', () => {
    // The payload never ends, and a preloaded script makes every timer fire at once.
    const hurry = sandbox.write(
      'hurry.cjs',
      'const wait = setTimeout; globalThis.setTimeout = (work) => wait(work, 0);',
    );
    const endless = sandbox.write(
      'endless.cjs',
      "Object.defineProperty(process, 'stdin', { value: new (require('node:stream').PassThrough)() });",
    );
    const env = { ...process.env, NODE_OPTIONS: `--require ${hurry} --require ${endless}` };
    const { status, stdout } = sandbox.distill(['hook', 'claude'], { env });
    assert.deepEqual([status, stdout], [0, '']);
    assert.match(readFileSync(logFile(), 'utf8'), /past its deadline/);
  });

  it('still restores the state when the store cannot be written', () => {
    const input = JSON.stringify(payloadOf(session('first'), 'SessionStart', { source: 'compact' }));
    const env = { ...process.env, DISTILL_HOME: sandbox.write('a-file', '') };
    const { status, stdout } = sandbox.distill(['hook', 'claude'], { input, env });
    assert.deepEqual([status, stdout.includes(RULE)], [0, true]);
  });
});
