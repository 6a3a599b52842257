import assert from 'node:assert/strict';
import { ledgerOf } from '../../../src/ledger';
import { readSession } from '../../../src/sessions/read';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';

describe("A Claude Code subagent's edits", () => {
  const sandbox = useSandbox();
  const delegate = (transcript, agentId = 'a1') =>
    transcript.tool('Agent', { description: 'Rename it' }, [{ type: 'text', text: 'Done.' }], { agentId });
  const changes = ({ journal }) => ledgerOf(journal).files.map(({ text, action, edits }) => [text, action, edits]);

  it('are among the changed files once it has ended, each counted once when it is resumed', async () => {
    const parent = delegate(new ClaudeTranscript({ start: '2026-03-02T09:05:00Z' }).human('Rename it.'));
    const path = parent.save();
    const own = new ClaudeTranscript().human('Never stop.').read('seen.ts').edit('a.ts').create('b.ts', 'b');
    own.call('Edit', { file_path: '/repo/failed.ts' }).error('<tool_use_error>No such text.</tool_use_error>');
    const ownPath = sandbox.write(path.replace('.jsonl', '/subagents/agent-a1.jsonl'), own.text());
    const earlier = await readSession({ path });
    assert.deepEqual(changes(earlier), [
      ['/repo/a.ts', 'edited', 1],
      ['/repo/b.ts', 'created', 1],
    ]);
    assert.deepEqual(ledgerOf(earlier.journal).rules, []);

    sandbox.write(ownPath, own.text() + new ClaudeTranscript({ start: '2026-03-02T09:05:03Z' }).edit('a.ts').text());
    delegate(parent.say('Once more.')).save();
    const expected = [
      ['/repo/b.ts', 'created', 1],
      ['/repo/a.ts', 'edited', 2],
    ];
    assert.deepEqual(changes(await readSession({ path }, {}, earlier)), expected);
    assert.deepEqual(changes(await readSession({ path })), expected);
  });

  it('come with the commits that it made, and with no commit that it only saw or failed to make', async () => {
    const path = delegate(new ClaudeTranscript({ start: '2026-03-02T09:05:00Z' }).human('Rename it.')).save();
    const own = new ClaudeTranscript({ branch: 'rename' })
      .commit('1a2b3c4', 'Rename the cart')
      .bash('cat log.txt', '[main 9999999] Only seen')
      .bash('git commit -m "Refused"', 'nothing to commit', 1)
      .tool('Bash', { command: 'git commit -q -m Quiet' }, '', { gitOperation: { commit: { sha: '5d6e7f8' } } })
      .bash('git cherry-pick side', '[rename abcdef0] Rename the till');
    sandbox.write(path.replace('.jsonl', '/subagents/agent-a1.jsonl'), own.text());
    const { commits, commands, failures } = ledgerOf((await readSession({ path })).journal);
    assert.deepEqual(
      commits.map(({ hash, text, branch }) => [hash, text, branch]),
      [
        ['1a2b3c4', 'Rename the cart', 'rename'],
        ['5d6e7f8', '', undefined],
        ['abcdef0', 'Rename the till', 'rename'],
      ],
    );
    assert.deepEqual([commands, failures], [[], []]);
    const { stdout } = sandbox.distill(['checkpoint', '--transcript', path, '--mode', 'comprehensive']);
    assert.match(stdout, /`1a2b3c4` Rename the cart/);
  });

  it('include what its commands wrote and removed, but not what a failed one would have', async () => {
    const path = delegate(new ClaudeTranscript({ start: '2026-03-02T09:05:00Z' }).human('Rename it.')).save();
    const own = new ClaudeTranscript()
      .bash("cd /other && sed -i 's/a/b/' cart.ts && rm old.ts", '')
      .bash('echo x > locked.ts', 'Permission denied', 1)
      .bash('rm till.ts && cp spare.txt till.ts', '');
    sandbox.write(path.replace('.jsonl', '/subagents/agent-a1.jsonl'), own.text());
    assert.deepEqual(changes(await readSession({ path })), [
      ['/other/cart.ts', 'edited', 1],
      ['/other/old.ts', 'deleted', 1],
      ['/repo/till.ts', 'edited', 2],
    ]);
  });

  it("are never read from outside the session's folder", async () => {
    const path = delegate(new ClaudeTranscript({ start: '2026-03-02T09:05:00Z' }).human('Go.'), '/../../other').save();
    sandbox.write(path.replace('.jsonl', '/other.jsonl'), new ClaudeTranscript().edit('a.ts').text());
    assert.deepEqual(changes(await readSession({ path })), []);
  });
});
