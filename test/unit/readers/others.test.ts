import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { copilot } from '../../../src/agents/copilot';
import { vscodeChat } from '../../../src/agents/vscode';
import { inflate } from '../../../src/agents/zstd';
import { eventsOf, jsonLines, only } from '../../harness/events';
import { useSandbox } from '../../harness/sandbox';
import {
  copilotRow,
  copilotTool,
  geminiHeader,
  geminiRow,
  piMessage,
  SUMMARY,
  vscodeState,
  zstdFrames,
} from './samples';

describe('what is particular to each format', () => {
  const sandbox = useSandbox();
  const read = async (...records) => (await eventsOf(sandbox.write('session', jsonLines(records.flat())))).events;
  const request = (text, more) => ({ requestId: text, message: { text }, response: [], ...more });

  it('VS Code Chat: a button click or a message to @distill is no prompt', async () => {
    const texts = ['Add a cart.', '@agent Continue: "Continue to iterate?"', '@agent Try Again', '@distill /save soon'];
    assert.deepEqual(only(await read(vscodeState(texts.map((text) => request(text)))), 'human', 'text'), [
      'Add a cart.',
    ]);
  });

  it("VS Code Chat: the summariser's own count is not the context after a /compact", async () => {
    const compact = request('/compact', {
      promptTokens: 95_000,
      result: { metadata: { summary: { text: 'Short.' } } },
    });
    const events = await read(vscodeState([request('Add a cart.', { promptTokens: 90_000 }), compact]));
    assert.deepEqual(only(events, 'usage', 'used'), [90_000]);
    assert.deepEqual(only(events, 'compaction', 'trigger', 'summary'), [['manual', 'Short.']]);
  });

  it('VS Code Chat: takes an exit code from what the model was told, and skips a refused command', async () => {
    const part = (original, isConfirmed) => ({
      kind: 'toolInvocationSerialized',
      isConfirmed,
      toolSpecificData: { kind: 'terminal', commandLine: { original } },
    });
    const metadata = {
      toolCallRounds: [{ toolCalls: [{ id: 'c', name: 'run_in_terminal', arguments: '{"command":"make"}' }] }],
      toolCallResults: { c: { content: [{ value: 'no\n\nCommand exited with code 2' }] } },
    };
    const response = [part('rm -r src', { type: 0 }), part('make', { type: 1 })];
    const events = await read(vscodeState([request('Build.', { response, result: { metadata } })]));
    assert.deepEqual(only(events, 'command', 'command', 'exitCode'), [['make', 2]]);
    assert.deepEqual(only(events, 'usage', 'estimated'), [true]);
  });

  it('VS Code Chat: an edit in the log cannot reach a prototype or make a huge list', async () => {
    const edits = [
      ['__proto__', 'polluted'],
      ['constructor', 'prototype', 'polluted'],
      ['requests', 4e9],
    ];
    const log = [{ kind: 0, v: vscodeState([]) }, ...edits.map((k) => ({ kind: 1, k, v: 1 }))];
    assert.equal((await eventsOf(sandbox.write('log', jsonLines(log)))).skipped.damaged, 3);
    assert.equal({}.polluted, undefined);
  });

  it("VS Code Chat: lists the window's chats, but not one that was never used", async () => {
    sandbox.write('chatSessions/unused.jsonl', jsonLines([{ kind: 0, v: vscodeState([]) }]));
    sandbox.write('chatSessions/used.jsonl', jsonLines([{ kind: 0, v: vscodeState([request('Hello.')]) }]));
    const found = await vscodeChat.find({ folders: ['/shop'], editorStorage: [`${sandbox.project}/chatSessions`] });
    assert.deepEqual(
      found.map(({ id, cwd }) => [id, cwd]),
      [['used', '/shop']],
    );
  });

  it('a document that is cut short, or too large, is refused with the cause', async () => {
    const path = sandbox.write('chat.json', JSON.stringify(vscodeState([request('Hello.')]), null, 2).slice(0, -9));
    await assert.rejects(eventsOf(path), /cut short/);
    truncateSync(path, 257 * 1024 * 1024);
    await assert.rejects(eventsOf(path), /over 256 MB/);
  });

  it('Gemini CLI: a rewind withdraws a prompt, also through the copy that a compaction made of it', async () => {
    const [keep, drop] = [geminiRow('a', 'user', 'Keep.'), geminiRow('b', 'user', 'Drop.')];
    const goOn = geminiRow('c', 'user', 'Go on.');
    const plain = await read(geminiHeader, keep, drop, { $rewindTo: 'b' }, { $set: { messages: [keep] } }, goOn);
    const compaction = [
      geminiRow('s', 'user', SUMMARY),
      { ...drop, id: 'copy' },
      { $patch: { removeIds: ['a', 'b'] } },
    ];
    const compacted = await read(geminiHeader, keep, drop, compaction, { $rewindTo: 'copy' }, goOn);
    for (const events of [plain, compacted]) assert.deepEqual(only(events, 'human', 'text'), ['Keep.', 'Go on.']);
  });

  const start = copilotRow('session.start', { sessionId: 's1' });

  it('Copilot CLI: follows todos through SQL, whatever their titles hold', async () => {
    const sql = (query) => copilotTool('sql', { query }, 'Done');
    const events = await read(
      start,
      sql("INSERT INTO todos (id, title) VALUES ('a', 'Fix it; (it''s, odd)'),\n ('b', 'Test'), ('c', 'Drop')"),
      sql("UPDATE todos SET status = 'done' WHERE id IN ('a'); DELETE FROM todos WHERE id = 'c'"),
    );
    const expected = [
      { text: "Fix it; (it's, odd)", status: 'done' },
      { text: 'Test', status: 'pending' },
    ];
    assert.deepEqual(only(events, 'todos', 'items').at(-1), expected);
  });

  it("Copilot CLI: autopilot's stand-in for an answer is not the human's", async () => {
    const ask = (told) => copilotTool('ask_user', { question: 'Which?' }, told);
    const events = await read(
      start,
      ask('User responded: The user is not available to respond.'),
      ask('User selected: Both'),
    );
    assert.deepEqual(only(events, 'human', 'text', 'about'), [['Both', 'Which?']]);
  });

  it('Copilot CLI: a background shell runs until its notification', async () => {
    const events = await read(
      start,
      copilotTool('bash', { command: 'npm start' }, '<command started in background with shellId: web>'),
      copilotRow('system.notification', { kind: { shellId: 'web', exitCode: 1 } }),
    );
    assert.deepEqual(only(events, 'process-started', 'id', 'command'), [['web', 'npm start']]);
    assert.deepEqual(only(events, 'process-ended', 'id', 'exitCode'), [['web', 1]]);
  });

  it('Copilot CLI: knows which process holds a session', async () => {
    process.env.COPILOT_HOME = sandbox.project;
    sandbox.write(`session-state/s1/inuse.${process.pid}.lock`, '');
    assert.deepEqual(await copilot.running(), [{ id: 's1', pid: process.pid }]);
  });

  it('pi: reads the live branch, also after a return to one that was left', async () => {
    const say = (id, parentId) => piMessage('user', { content: id }, { id, parentId });
    const header = { type: 'session', version: 3, id: 's1', timestamp: '2026-03-03T09:00:00Z' };
    const events = await read(
      header,
      say('root', null),
      say('left', 'root'),
      say('right', 'root'),
      say('back', 'left'),
    );
    assert.deepEqual(only(events, 'human', 'text'), ['root', 'left', 'back']);
  });

  it('zstd: keeps the whole frames before a half-written one, and stops at its limit', () => {
    const frames = zstdFrames(['one\n', 'two\n', 'three\n']);
    assert.deepEqual(inflate(frames.subarray(0, -3), 100), { bytes: Buffer.from('one\ntwo\n'), end: 'whole' });
    assert.equal(inflate(frames, 5).end, 'limit');
  });

  it('zstd: refuses a window that is too large, or too large for its number of blocks, in whichever frame', () => {
    const frame = (windowLog, blocks) =>
      Buffer.from(`28b52ffd00${((windowLog - 10) * 8).toString(16)}${'0a000020'.repeat(blocks - 1)}0b000020`, 'hex');
    const skippable = Buffer.from('502a4d1801000000ff', 'hex');
    const checksummed = Buffer.from('28b52ffd24010900002000000000', 'hex');
    const singleSegmentOf1GB = Buffer.from('28b52ffda0000000400b000020', 'hex');
    assert.deepEqual(inflate(Buffer.concat([checksummed, skippable, frame(27, 2), frame(21, 3)]), 100), {
      bytes: Buffer.from('      '),
      end: 'whole',
    });
    for (const costly of [frame(27, 257), frame(23, 4097), frame(28, 1), singleSegmentOf1GB]) {
      const path = sandbox.write('log.jsonl.zst', Buffer.concat([checksummed, skippable, costly]));
      const { status, stderr } = sandbox.distill(['checkpoint', '--transcript', path]);
      assert.match(stderr, /log\.jsonl\.zst is past the limit for zstd \(a window of 128 MB.*decompress it first/);
      assert.equal(status, 1);
    }
  });
});

describe("a secret that an agent's read tool showed", () => {
  const sandbox = useSandbox();

  it('is redacted when a reply repeats it bare', () => {
    const read = { status: 'completed', input: { filePath: '/work/shop/.env' }, output: 'DB_PASSWORD=quince-77x' };
    const messages = [
      { info: { role: 'user' }, parts: [{ type: 'text', text: 'Why does the log-in fail?' }] },
      { info: { role: 'assistant' }, parts: [{ type: 'tool', tool: 'read', state: read }] },
      { info: { role: 'assistant' }, parts: [{ type: 'text', text: 'The root cause is that quince-77x expired.' }] },
    ];
    const path = sandbox.write(
      'export.json',
      JSON.stringify({ info: { id: 's1', directory: '/work/shop' }, messages }),
    );
    assert.match(sandbox.distill(['show', '--transcript', path, 'L4']).stdout, /that \[REDACTED\] expired/);
  });
});
