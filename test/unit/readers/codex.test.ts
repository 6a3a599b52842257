import assert from 'node:assert/strict';
import { rmSync, utimesSync } from 'node:fs';
import { codex } from '../../../src/agents/codex';
import { CodexTranscript, framed } from '../../harness/codex-transcript';
import { eventsOf, only } from '../../harness/events';
import { useSandbox } from '../../harness/sandbox';

const older = () => new CodexTranscript({ legacy: true });
const read = async (transcript) => (await eventsOf(transcript.save())).events;
const printed = (...texts) => ['Script completed\nOutput:\n', ...texts].map((text) => ({ type: 'input_text', text }));

describe('Codex rollouts', () => {
  const sandbox = useSandbox();

  it('gives real exit codes in each older shell tool, whatever the output says', async () => {
    const events = await read(
      older()
        .call('shell', { command: ['zsh', '-lc', 'make'] }, '{"output":"no","metadata":{"exit_code":2}}')
        .call('shell', { command: ['grep', 'a b', 'x'] }, '{"output":"","metadata":{"exit_code":1}}')
        .call('shell_command', { command: 'tsc' }, 'Exit code: 4\nWall time: 1 seconds\nOutput:\nno')
        .call('exec_command', { cmd: 'cat log' }, framed('Process exited with code 0', 'Process exited with code 9')),
    );
    const expected = [
      ['make', 2],
      ["grep 'a b' x", 1],
      ['tsc', 4],
      ['cat log', 0],
    ];
    assert.deepEqual(only(events, 'command', 'command', 'exitCode'), expected);
  });

  it('follows a command that outlives its call until a later look sees it end', async () => {
    const running = (output) => framed('Process running with session ID 41', output);
    const transcript = older().call('exec_command', { cmd: 'cargo test' }, running('one '));
    transcript.call('write_stdin', { session_id: 41 }, running('two '));
    transcript.call('write_stdin', { session_id: 41 }, 'write_stdin failed: stdin is closed');
    assert.deepEqual(only(await read(transcript), 'process-ended', 'id'), []);
    const events = await read(
      transcript.call('write_stdin', { session_id: 41 }, framed('Process exited with code 1', 'end')),
    );
    assert.deepEqual(only(events, 'process-started', 'id', 'command'), [['41', 'cargo test']]);
    assert.deepEqual(only(events, 'process-ended', 'id'), ['41']);
    assert.deepEqual(only(events, 'command', 'exitCode', 'output'), [[1, 'one two end']]);
  });

  it("reads code mode's commands and plan, and gives no exit code that the script did not print", async () => {
    const events = await read(
      older()
        .call('exec', 'text(await tools.exec_command({ cmd: "echo \\"a\\"" }))', 'Script running with cell ID 7')
        .call('wait', { cell_id: '7' }, printed('{"exit_code":2,"output":"a"}'))
        .call('exec', "await tools.exec_command({cmd:'ls'}); await tools.exec_command({cmd:`cat ${x}`})", printed('b'))
        .call('exec', 'await tools.update_plan({ plan: [{ step: "Test", status: "in_progress" }] })', printed()),
    );
    assert.deepEqual(only(events, 'command', 'command', 'exitCode'), [
      ['echo "a"', 2],
      ['ls', null],
    ]);
    assert.deepEqual(only(events, 'todos', 'items'), [[{ text: 'Test', status: 'in-progress' }]]);
  });

  it('counts a patch only when it applied, with its moves and deletions', async () => {
    const patch = '*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n+x\n*** Delete File: c.ts\n*** End Patch';
    const events = await read(
      older()
        .call('apply_patch', patch, 'apply_patch verification failed')
        .call('apply_patch', patch, 'Success. Updated'),
    );
    assert.deepEqual(only(events, 'file', 'action', 'path'), [
      ['deleted', 'a.ts'],
      ['created', 'b.ts'],
      ['deleted', 'c.ts'],
    ]);
  });

  it("tells the human's prompts, queued words and answers from the editor's context and a hook's text", async () => {
    const questions = [{ id: 'q', question: 'Which store?', options: [{ label: 'SQLite (Recommended)' }] }];
    const events = await read(
      new CodexTranscript()
        .hookText('From a hook.')
        .human('# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nAdd a cart.')
        .queued('Use tabs.')
        .call('request_user_input', { questions }, '{"answers":{"q":{"answers":["SQLite (Recommended)"]}}}'),
    );
    const expected = [
      ['Add a cart.', 'prompt'],
      ['Use tabs.', 'queued'],
      ['SQLite', 'answer'],
    ];
    assert.deepEqual(only(events, 'human', 'text', 'via'), expected);
    assert.deepEqual(only(events, 'injected', 'text'), ['From a hook.']);
  });

  it('drops the turns that were rolled back', async () => {
    const transcript = older().human('Keep.').reply('a').human('Drop.').reply('b').human('Drop too.').reply('c');
    const events = await read(transcript.event('thread_rolled_back', { num_turns: 2 }).human('Go on.'));
    assert.deepEqual(only(events, 'human', 'text'), ['Keep.', 'Go on.']);
  });

  it('follows a rewind into a second file, lists only that one, and says when the first is missing', async () => {
    const first = new CodexTranscript({ cwd: sandbox.project }).human('Keep.').reply('a');
    const base = { thread_id: first.id, end_byte_offset: Buffer.byteLength(first.text()) };
    const firstPath = first.human('Drop.').reply('b').save();
    utimesSync(firstPath, 1000, 1000);
    const second = new CodexTranscript({ cwd: sandbox.project, header: { history_base: base } }).human('Go on.');
    const path = second.save(firstPath.replace('03/03/', '03/04/').replace('.jsonl', '_next.jsonl'));
    assert.deepEqual(only((await eventsOf(path)).events, 'human', 'text'), ['Keep.', 'Go on.']);
    assert.deepEqual(
      (await codex.find({})).map((found) => found.path),
      [path],
    );
    rmSync(firstPath);
    await assert.rejects(eventsOf(path), /rollout of thread thread-1, which is missing/);
  });

  it("keeps a subagent out of the list, and its parent's rows out of its own session", async () => {
    const header = { thread_source: 'subagent', parent_thread_id: 'parent', subagent_history_start_ordinal: 5 };
    const child = new CodexTranscript({ header })
      .add('session_meta', { id: 'parent' })
      .human('Copied.')
      .human('Review.');
    const events = await read(child);
    assert.deepEqual(only(events, 'session', 'id', 'parent'), [['thread-1', 'parent']]);
    assert.deepEqual(only(events, 'human', 'text'), ['Review.']);
    assert.deepEqual(await codex.find({}), []);
  });

  it("pairs a subagent's task with its findings", async () => {
    const notice =
      '<subagent_notification>\n{"agent_path":"t2","status":{"completed":"Two bugs."}}\n</subagent_notification>';
    const events = await read(
      older().call('spawn_agent', { message: 'Review it.' }, '{"agent_id":"t2"}').context('user', notice),
    );
    assert.deepEqual(only(events, 'subagent-started', 'id', 'task'), [['t2', 'Review it.']]);
    assert.deepEqual(only(events, 'subagent-ended', 'id', 'findings'), [['t2', 'Two bugs.']]);
  });

  it('loses no prompt that is glued to a record the fast path would pass over, and counts unknown records', async () => {
    const transcript = older().add('response_item', { type: 'reasoning' }).event('user_message', { message: 'Glued.' });
    const text = transcript.event('novelty').text().replace('"reasoning"}}\n', '"reasoning"}}');
    const { events, skipped } = await eventsOf(sandbox.write('glued.jsonl', text));
    assert.deepEqual(only(events, 'human', 'text'), ['Glued.']);
    assert.deepEqual(skipped.unknown, { 'event_msg/novelty': 1 });
  });

  it("follows CODEX_HOME, and the user's own compaction limit but not that of a profile", () => {
    process.env.CODEX_HOME = sandbox.project;
    const point = () => codex.compactionPoint({}, { window: 258_400 }, []).tokens;
    sandbox.write('config.toml', '[profiles.small]\r\nmodel_auto_compact_token_limit = 5\r\n');
    assert.equal(point(), 244_800);
    sandbox.write('config.toml', '\ufeffmodel_auto_compact_token_limit = 100_000 # Early.\r\n');
    assert.equal(point(), 100_000);
  });
});
