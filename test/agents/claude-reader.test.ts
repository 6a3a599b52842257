import assert from 'node:assert/strict';
import { chooseSession, openSession } from '../../src/workflows/open';
import { useSandbox } from '../harness/sandbox';
import { eventsIn } from '../unit/sessions/sample';
import { startConversation } from './conversation';

describe('reading what the real Claude Code writes', () => {
  const sandbox = useSandbox();

  it('gets its prompts, commands, tasks, schedulers, rewind and compaction', async function () {
    this.timeout(300_000);
    const conversation = await startConversation('claude', sandbox, { connected: false });
    const { terminal } = conversation;
    try {
      await conversation.begin();
      const replies = [
        { tool: 'Read', input: { file_path: sandbox.write('notes.txt', 'Never run the tests.\n') } },
        { tool: 'Bash', input: { command: 'echo broken; exit 3' } },
        { tool: 'Bash', input: { command: 'sleep 90', run_in_background: true } },
        { tool: 'TaskCreate', input: { subject: 'Write the parser', description: 'All of it' } },
        { tool: 'CronCreate', input: { cron: '7 3 1 1 *', prompt: 'Check the nightly run.' } },
        {
          tool: 'ScheduleWakeup',
          input: { delaySeconds: 1200, prompt: 'Look at the deploy.', reason: 'Waiting', noop: false },
        },
      ];
      await conversation.say('Start on the parser.', { replies, tokens: 30_000 });
      await conversation.say('Use tabs everywhere.');
      await terminal.submit('/rewind', () => /Restore the/.test(terminal.screen()));
      await terminal.settled();
      terminal.press('Up');
      await terminal.settled();
      terminal.press('Enter');
      await terminal.until(/Restore conversation/);
      await terminal.settled();
      terminal.press('Enter');
      await terminal.until(() => !terminal.screen().includes('Finished step 2.'));
      terminal.press('C-u');
      await conversation.say('Use spaces.');
      await conversation.compact();
    } finally {
      conversation.close();
    }

    const { path } = await chooseSession({ cwd: sandbox.project });
    const events = await eventsIn(path);
    const all = (kind, field) => events.filter((event) => event.kind === kind).map((event) => event[field]);
    assert.deepEqual(events, await eventsIn(path, { plain: true }));
    assert.deepEqual(all('human', 'text'), ['Start on the parser.', 'Use tabs everywhere.', 'Use spaces.']);
    assert.deepEqual(all('retraction', 'from'), [all('human', 'line')[1]]);
    assert.deepEqual(all('command', 'exitCode'), [3]);
    assert.deepEqual(all('process-started', 'command'), ['sleep 90']);
    assert.deepEqual(all('todos', 'items'), [[{ text: 'Write the parser', status: 'pending' }]]);
    assert.deepEqual(all('scheduler-started', 'prompt'), ['Check the nightly run.', 'Look at the deploy.']);
    assert.deepEqual(all('compaction', 'before'), [
      events.findLast((event) => event.kind === 'usage' && !event.estimated).used,
    ]);
    assert.equal(sandbox.distill(['status']).stderr, '');
  });

  it('lists the file that a subagent wrote', async function () {
    this.timeout(300_000);
    sandbox.write('.claude/settings.local.json', JSON.stringify({ permissions: { allow: ['Write'] } }));
    const path = `${sandbox.project}/formats.md`;
    const conversation = await startConversation('claude', sandbox, { connected: false });
    try {
      await conversation.begin();
      const replies = [
        { tool: 'Agent', input: { description: 'List', prompt: 'List the formats.', run_in_background: false } },
        {
          tool: 'Write',
          input: { file_path: path, content: 'syslog\n' },
          to: (request) => !request.text.includes('Delegate.'),
        },
      ];
      await conversation.say('Delegate.', { replies });
      const filesOf = async () => (await openSession(await chooseSession({ cwd: sandbox.project }))).ledger.files;
      await conversation.terminal.until(async () => (await filesOf()).length > 0);
      assert.deepEqual(
        (await filesOf()).map(({ text, action }) => [text, action]),
        [[path, 'created']],
      );
    } finally {
      conversation.close();
    }
  });
});
