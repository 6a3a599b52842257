import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ledgerOf } from '../../../src/ledger';
import { readSession } from '../../../src/sessions/read';
import { CodexTranscript } from '../../harness/codex-transcript';
import { jsonLines } from '../../harness/events';
import { useSandbox } from '../../harness/sandbox';
import { geminiHeader, geminiRow, opencodeMessage } from './samples';

const edits = ({ journal }) => ledgerOf(journal).files.map(({ text, edits: count }) => [text.split('/').at(-1), count]);
const editsIn = async (path) => edits(await readSession({ path }));

describe("A Codex subagent's work", () => {
  useSandbox();
  const subagent = (id, parent = 'thread-1', options = {}) =>
    new CodexTranscript({ id, header: { thread_source: 'subagent', parent_thread_id: parent }, ...options }).at(1);
  const spawn = (parent, id) => parent.call('spawn_agent', { message: 'Do it.' }, JSON.stringify({ agent_id: id }));
  const end = (parent, id) =>
    parent.call('wait_agent', {}, JSON.stringify({ status: { [id]: { completed: 'Done.' } } }));
  const delegate = (parent, id, minute = 5) => end(spawn(parent, id).at(minute), id);

  it('is counted once over its ends, whether the session is read whole or in pieces', async () => {
    const own = subagent('t2').human('Never stop.').edit('a.ts');
    own.command('git commit -m Rename', 0, '[main 1a2b3c4] Rename').at(7).edit('a.ts').edit('b.ts').save();
    const parent = delegate(new CodexTranscript().human('Go.'), 't2');
    const path = parent.save();
    const earlier = await readSession({ path });
    assert.deepEqual(edits(earlier), [['a.ts', 1]]);
    const { commits, commands, rules } = ledgerOf(earlier.journal);
    assert.deepEqual([commits.map(({ hash }) => hash), commands, rules], [['1a2b3c4'], [], []]);

    end(end(parent.at(9), 't2'), 't2').save();
    const expected = [
      ['a.ts', 2],
      ['b.ts', 1],
    ];
    assert.deepEqual(edits(await readSession({ path }, {}, JSON.parse(JSON.stringify(earlier)))), expected);
    assert.deepEqual(await editsIn(path), expected);
  });

  it('goes on after a very long line, and from a line that was half written', async () => {
    const own = subagent('t2').command('cat log', 0, 'é'.repeat(300_000)).edit('a.ts');
    const file = own.save();
    appendFileSync(file, '{"timestamp":');
    const parent = delegate(new CodexTranscript().human('Go.'), 't2');
    const earlier = JSON.stringify(await readSession({ path: parent.save() }));
    own.at(7).edit('b.ts').save();
    const path = end(parent.at(9), 't2').save();
    for (const from of [JSON.parse(earlier), undefined])
      assert.deepEqual(edits(await readSession({ path }, {}, from)).join(' '), 'a.ts,1 b.ts,1');
  });

  for (const legacy of [false, true]) {
    it(`is found by its path, in the folder of a later day${legacy ? ', in an older rollout' : ''}`, async () => {
      const made = Date.UTC(2026, 2, 9, 23).toString(16).padStart(12, '0');
      const id = `${made.slice(0, 8)}-${made.slice(8)}-7000-8000-000000000000`;
      const parent = new CodexTranscript({ legacy }).human('Go.');
      const activity = { kind: 'started', agent_thread_id: id, agent_path: '/root/rename' };
      if (legacy) parent.event('sub_agent_activity', activity);
      else parent.item('SubAgentActivity', activity);
      const content = [{ text: 'Message Type: FINAL_ANSWER\nPayload:\nDone.' }];
      const path = parent.at(5).add('response_item', { type: 'agent_message', author: '/root/rename', content }).save();
      subagent(id, 'thread-1', { legacy })
        .edit('a.ts')
        .save(join(dirname(path), `../10/rollout-2026-03-10T08-00-00-${id}.jsonl`));
      assert.deepEqual(await editsIn(path), [['a.ts', 1]]);
    });
  }

  it("includes its own subagents', but not what a fork copied from its parent", async () => {
    subagent('sibling').edit('sibling.ts').save();
    subagent('t3', 't2').edit('deep.ts').save();
    const own = end(subagent('t2', 'thread-1', { legacy: true }).edit('parent.ts'), 'sibling');
    own.call('spawn_agent', { message: 'Do it.' }, 'You are the newly spawned agent. Go on.');
    delegate(own.edit('a.ts'), 't3', 3).save();
    assert.deepEqual(await editsIn(delegate(new CodexTranscript().human('Go.'), 't2').save()), [
      ['a.ts', 1],
      ['deep.ts', 1],
    ]);
  });

  it("is not taken from another session's thread, and threads that name each other are read to an end", async () => {
    subagent('t2', 'another').edit('a.ts').save();
    assert.deepEqual(await editsIn(delegate(new CodexTranscript().human('Go.'), 't2').save()), []);
    const path = end(subagent('loop', 'loop').human('Go.'), 'loop').save();
    assert.deepEqual(await editsIn(path), []);
  });

  it("is passed over where its day's folder is a file, or its rollout a link to itself", async () => {
    const parent = delegate(delegate(new CodexTranscript().human('Go.').edit('own.ts'), '000000000001'), 't2');
    const folder = dirname(parent.save());
    mkdirSync(join(folder, '../../../1970/01'), { recursive: true });
    writeFileSync(join(folder, '../../../1970/01/01'), '');
    symlinkSync('rollout-t2.jsonl', join(folder, 'rollout-t2.jsonl'));
    assert.deepEqual(await editsIn(parent.save()), [['own.ts', 1]]);
  });

  it('shows no password in a commit that an earlier command of its own named', async () => {
    subagent('t2')
      .command('cat .env', 0, 'DB_PASSWORD=plum7Tiger9')
      .command('git commit -F message.txt', 0, '[main 1a2b3c4] Stop using plum7Tiger9')
      .save();
    const { journal } = await readSession({ path: delegate(new CodexTranscript().human('Go.'), 't2').save() });
    assert.match(ledgerOf(journal).commits[0].text, /^Stop using /);
    assert.doesNotMatch(JSON.stringify(journal), /plum7Tiger9/);
  });
});

describe("A Gemini CLI subagent's work", () => {
  const sandbox = useSandbox();
  const calling = (call) => geminiRow('c', 'gemini', '', { toolCalls: [{ id: 'c', status: 'success', ...call }] });
  const session = (call) => {
    const edit = calling({ name: 'replace', args: { file_path: '/shop/a.ts' } });
    const own = jsonLines([{ ...geminiHeader, kind: 'subagent' }, geminiRow('a', 'user', 'Go.'), edit, edit]);
    for (const name of ['chats/s1/child.jsonl', 'chats/outside.jsonl']) sandbox.write(name, own);
    const delegation = calling({ name: 'invoke_agent', args: { prompt: 'Rename it.' }, ...call });
    const rows = [geminiHeader, geminiRow('a', 'user', 'Go.'), delegation, delegation];
    return sandbox.write('chats/session.jsonl', jsonLines(rows));
  };

  for (const status of ['success', 'cancelled', 'error']) {
    it(`is counted once when its call ends as "${status}"`, async () => {
      assert.deepEqual(await editsIn(session({ agentId: 'child', status })), [['a.ts', 1]]);
    });
  }

  it("is never read from outside the session's folder", async () => {
    assert.deepEqual(await editsIn(session({ agentId: '../outside' })), []);
  });
});

describe("An opencode subagent's work", () => {
  const sandbox = useSandbox();
  const tool = (created, name, state) =>
    opencodeMessage(
      `m${created}`,
      { role: 'assistant', time: { created } },
      { type: 'tool', tool: name, state: { status: 'completed', ...state } },
    );
  const edit = (created, filePath) => tool(created, 'edit', { input: { filePath } });
  const task = (start, end, more) =>
    tool(start, 'task', { metadata: { sessionId: 'child' }, time: { start, end }, ...more });
  const exported = (id, ...messages) =>
    sandbox.write(`exports/${id}.json`, JSON.stringify({ info: { id, directory: '/shop' }, messages }));

  it('goes to the task during which it was done, also one that was aborted', async () => {
    exported('child', edit(11, '/shop/a.ts'), edit(21, '/shop/b.ts'), edit(31, '/shop/later.ts'));
    assert.deepEqual(await editsIn(exported('s1', task(10, 12), task(20, 22, { status: 'error' }))), [
      ['a.ts', 1],
      ['b.ts', 1],
    ]);
  });

  it('is left out where its session was not exported', async () => {
    assert.deepEqual(await editsIn(exported('s1', edit(1, '/shop/own.ts'), task(10, 12))), [['own.ts', 1]]);
  });
});
