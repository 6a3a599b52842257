import assert from 'node:assert/strict';
import { ledgerOf } from '../../../src/ledger';
import { readSession } from '../../../src/sessions/read';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { CodexTranscript } from '../../harness/codex-transcript';
import { jsonLines } from '../../harness/events';
import { useSandbox } from '../../harness/sandbox';
import { textsOf } from '../../harness/story';
import { copilotRow, copilotTool, geminiHeader, geminiRow, opencodeMessage, piMessage, vscodeState } from './samples';

const ASKED = 'Fix the cart total.';
const SAID = 'Fixed the rounding of the cart total in';

describe('What a turn leaves on record', () => {
  const sandbox = useSandbox();
  const ledgerIn = async (records, options = {}) => {
    const path = sandbox.write('session', jsonLines(records.flat()));
    return ledgerOf((await readSession({ path }, options)).journal);
  };
  const running = ({ subagents }) => textsOf(subagents.filter((it) => it.running));
  const opencode = (...messages) => [{ info: { id: 's1', directory: '/repo' }, messages }];
  const copilot = (...rows) => [copilotRow('user.message', { content: ASKED }), ...rows];

  const turns = {
    pi: (isCut) => [
      { type: 'session', timestamp: '2026-03-03T09:00:00Z' },
      piMessage('user', { content: ASKED }),
      piMessage('assistant', { content: SAID, stopReason: isCut ? 'aborted' : 'stop' }),
    ],
    'Claude Code': (isCut) =>
      new ClaudeTranscript()
        .human(ASKED)
        .assistant({ type: 'text', text: SAID }, isCut ? null : 'end_turn')
        .user('[Request interrupted by user]').rows,
    Codex: (isCut) =>
      new CodexTranscript({ legacy: true })
        .human(ASKED)
        .event('agent_message', { message: SAID })
        .event(isCut ? 'turn_aborted' : 'task_complete').records,
    opencode: (isCut) =>
      opencode(
        opencodeMessage('m1', { role: 'user' }, { type: 'text', text: ASKED }),
        opencodeMessage(
          'm2',
          { role: 'assistant', error: isCut ? { name: 'MessageAbortedError' } : undefined },
          { type: 'text', text: SAID },
        ),
      ),
    'VS Code Chat': (isCut) => [
      vscodeState([{ message: { text: ASKED }, response: [{ value: SAID }], modelState: { value: isCut ? 2 : 1 } }]),
    ],
    'DeepSeek Harness': (isCut) => [
      { type: 'session', createdAt: 1 },
      { type: 'turn/start' },
      { type: 'user/message', data: { content: ASKED, source: { kind: 'user' } } },
      { type: 'assistant/message', data: { content: [{ type: 'text', text: SAID }] } },
      { type: 'turn/end', data: { reason: { kind: isCut ? 'aborted' : 'completed' } } },
    ],
  };
  for (const [name, turn] of Object.entries(turns)) {
    it(`${name}: a reply that was broken off leaves its request open`, async () => {
      assert.deepEqual(textsOf((await ledgerIn(turn(false))).requests, 'done'), [ASKED]);
      assert.deepEqual(textsOf((await ledgerIn(turn(true))).requests, 'open'), [ASKED]);
    });
  }

  it('Claude Code: takes the edits and commits of inline subagents and nothing else, on both paths', async () => {
    const inner = new ClaudeTranscript().user('Never run tests.').create('a.ts').read('b.ts').bash('npm test', 'no', 1);
    inner.call('Edit', { file_path: '/repo/c.ts', new_string: 'x' }).error('<tool_use_error>No.</tool_use_error>');
    inner.commit('abc1234', 'Add the total').reply('Added it.');
    const rows = [new ClaudeTranscript().human(ASKED).rows, inner.rows.map((row) => ({ ...row, isSidechain: true }))];
    const ledger = await ledgerIn(rows);
    const lists = [ledger.files, ledger.commits, ledger.conversation, ledger.reads, ledger.failures];
    assert.deepEqual(
      lists.map((list) => textsOf(list)),
      [['/repo/a.ts'], ['Add the total'], [ASKED], [], []],
    );
    assert.deepEqual(await ledgerIn(rows, { plain: true }), ledger);
  });

  it('Claude Code: a subagent has ended once its notification is queued', async () => {
    const transcript = new ClaudeTranscript().human(ASKED);
    for (const agentId of ['a1', 'a2']) {
      transcript.tool('Agent', { description: `Survey ${agentId}` }, 'Launched.', {
        status: 'async_launched',
        agentId,
      });
    }
    const content =
      '<task-notification><task-id>a1</task-id><status>completed</status><result>The cause is that `sum` in `cart.ts` rounds too early.</result>';
    transcript.raw({ type: 'queue-operation', operation: 'enqueue', content });
    assert.deepEqual(running(await ledgerIn(transcript.rows)), ['Survey a2']);
    assert.match((await ledgerIn(transcript.user(content).rows)).subagents[0].findings, /rounds too early/);
  });

  it("Claude Code: quotes a subagent's report without the notification's escapes", async () => {
    const report = 'The cause is that `total &gt; limit &amp;&amp; ready` in `cart.ts` rounds too early.';
    const { subagents } = await ledgerIn(
      new ClaudeTranscript()
        .human(ASKED)
        .tool('Agent', { description: 'Survey' }, 'Launched.', { status: 'async_launched', agentId: 'a1' })
        .user(`<task-notification><task-id>a1</task-id><status>completed</status><result>${report}</result>`).rows,
    );
    assert.match(subagents[0].findings, /`total > limit && ready`/);
  });

  it('Codex: a subagent that is given more work runs again', async () => {
    const mail = {
      type: 'agent_message',
      author: '/root/audit',
      content: 'Message Type: FINAL_ANSWER\nPayload:\nNone.',
    };
    const transcript = new CodexTranscript().human(ASKED);
    transcript.call('spawn_agent', { task_name: 'audit' }, '{"task_name":"/root/audit"}').add('response_item', mail);
    transcript.call('followup_task', { target: 'audit' }, 'agent limit reached');
    assert.deepEqual(running(await ledgerIn(transcript.records)), []);
    assert.deepEqual(running(await ledgerIn(transcript.call('followup_task', { target: 'audit' }, '').records)), [
      'audit',
    ]);
    assert.deepEqual(running(await ledgerIn(transcript.add('response_item', mail).records)), []);
  });

  it("Copilot CLI: takes a subagent's edits and commits, and its end from the notification", async () => {
    const inner = [
      copilotTool('edit', { path: '/repo/a.ts' }, 'Updated.'),
      copilotTool('bash', { command: 'git commit -m "Add the total"' }, '[main abc1234] Add the total'),
    ].flat();
    const rows = copilot(
      copilotTool('task', { description: 'Add it' }, 'Agent started in background with agent_id: adder.'),
      inner.map((row) => ({ ...row, agentId: 't1' })),
    );
    const ledger = await ledgerIn(rows);
    const seen = [textsOf(ledger.files), textsOf(ledger.commits), ledger.commands, running(ledger)];
    assert.deepEqual(seen, [['/repo/a.ts'], ['Add the total'], [], ['Add it']]);
    const idle = copilotRow('system.notification', { kind: { type: 'agent_idle', agentId: 'adder' } });
    assert.deepEqual(running(await ledgerIn([...rows, idle])), []);
  });

  it('keeps a call that was refused without words in Gemini CLI, Copilot CLI and opencode', async () => {
    const input = { command: 'git push' };
    const gemini = (reason) => {
      const result = [{ functionResponse: { response: { error: `[Operation Cancelled] Reason: ${reason}` } } }];
      const toolCalls = [{ name: 'run_shell_command', args: input, status: 'cancelled', result }];
      return [geminiHeader, geminiRow('g1', 'gemini', '', { toolCalls })];
    };
    const state = {
      status: 'error',
      input,
      error: 'Error: The user rejected permission to use this specific tool call.',
    };
    for (const rows of [
      gemini('User denied execution.'),
      copilot(
        copilotTool('bash', input, '', { success: false, error: { message: 'The user rejected this tool call.' } }),
      ),
      opencode(opencodeMessage('m1', { role: 'assistant' }, { type: 'tool', tool: 'bash', state })),
    ]) {
      const { refusals, commands } = await ledgerIn(rows);
      assert.deepEqual([textsOf(refusals), commands], [['git push'], []]);
    }
    const { refusals, commands } = await ledgerIn(gemini('Operation cancelled'));
    assert.deepEqual([refusals, commands], [[], []]);
  });

  describe("Claude Code's editor panel", () => {
    const WORDS = 'Never remove that, the build fails without it';
    const answered = (error, prompt = `<ide_opened_file>a.ts</ide_opened_file>${ASKED}`) =>
      new ClaudeTranscript().user(prompt).call('Bash', { command: 'rm a.ts' }).error(error);

    it('keeps the bare words of a refusal beside the call, redacted, and never as a rule', async () => {
      const { files, rules, failures } = await ledgerIn(answered(WORDS).rows);
      assert.deepEqual([files, rules, failures], [[], [], []]);
      const token = `ghp_${'a1B2c3D4e'.repeat(4)}`;
      const path = answered(`${WORDS}, use ${token}`).save();
      const { stdout } = sandbox.distill(['checkpoint', '--transcript', path, '--mode', 'comprehensive']);
      assert.ok(stdout.includes(`Probably rejected by the user: \`rm a.ts\`, with the words \`${WORDS}`), stdout);
      assert.ok(!stdout.includes(token));
    });

    it("does not take a tool's error for them, nor anything outside the panel", async () => {
      const errors = [
        'rm: a.ts: is a directory',
        'Exit code 1',
        'one line\nand another',
        'Permission to use Bash was refused',
      ];
      for (const transcript of [...errors.map((error) => answered(error)), answered(WORDS, ASKED)]) {
        assert.deepEqual((await ledgerIn(transcript.rows)).refusals, []);
      }
    });
  });
});
