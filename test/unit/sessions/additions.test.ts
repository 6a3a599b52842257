import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { recordTerminalCommand } from '../../../src/sessions/terminal-log';
import { chooseSession, editRules, openSession } from '../../../src/workflows/open';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';

describe('What the user adds to a session', () => {
  const sandbox = useSandbox();
  const start = () =>
    new ClaudeTranscript({ cwd: sandbox.project }).human('Fix it. Never edit the vendor folder.').reply('Done.');
  const failing = { command: 'npm test', exitCode: 1, output: 'Error: no such table', time: Date.UTC(2026, 2, 3) };
  const rulesOf = ({ ledger }) => ledger.rules.filter(({ status }) => status === 'active').map(({ text }) => text);

  it('joins a terminal command to the session that was active, redacted', async () => {
    const transcript = start();
    const token = `ghp_${'a1B2c3'.repeat(6)}`;
    const log = await recordTerminalCommand(
      { agent: 'claude', id: transcript.id },
      { ...failing, output: `${token}\n${failing.output}` },
    );
    const [failure] = (await openSession({ path: transcript.save() })).ledger.failures;
    assert.deepEqual([failure.text, failure.exitCode, failure.source.origin], ['npm test', 1, 'terminal']);
    assert.ok(!readFileSync(log.path, 'utf8').includes(token));
  });

  it("makes a session of terminal commands where no agent is at work, and prefers an agent's", async () => {
    const owner = { folder: sandbox.project };
    await Promise.all([
      recordTerminalCommand(owner, failing),
      recordTerminalCommand(owner, { ...failing, command: 'make' }),
    ]);
    const { agent, ledger } = await openSession(await chooseSession({ cwd: sandbox.project }));
    assert.deepEqual([agent.id, ledger.failures.map(({ text }) => text).sort()], ['terminal', ['make', 'npm test']]);
    const path = start().save();
    assert.deepEqual(await chooseSession({ cwd: sandbox.project }), { path });
  });

  it('keeps added, reworded and dropped rules, and lets a dropped one be added again', async () => {
    let session = await editRules(await openSession({ path: start().save() }), { add: 'Answer in French.' });
    assert.deepEqual(rulesOf(session), ['Never edit the vendor folder.', 'Answer in French.']);
    const idOf = (words) => session.ledger.rules.find(({ text }) => text.includes(words)).id;
    session = await editRules(session, { drop: idOf('French'), add: 'Answer in German.' });
    session = await editRules(session, { drop: idOf('vendor') });
    assert.deepEqual(rulesOf(await openSession(session.location)), ['Answer in German.']);
    session = await editRules(session, { add: 'Never edit the vendor folder.' });
    assert.deepEqual(rulesOf(session).sort(), ['Answer in German.', 'Never edit the vendor folder.']);
  });

  it('refuses an empty rule and an unknown id', async () => {
    const session = await openSession({ path: start().save() });
    await assert.rejects(editRules(session, { add: ' ' }), /needs some words/);
    await assert.rejects(editRules(session, { drop: 'rule-x' }), /no rule "rule-x"/);
  });
});
