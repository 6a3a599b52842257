import assert from 'node:assert/strict';
import { ledgerOf } from '../../../src/ledger';
import { readSession } from '../../../src/sessions/read';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { CodexTranscript } from '../../harness/codex-transcript';
import { useSandbox } from '../../harness/sandbox';

const REFUSAL = "The user doesn't want to proceed with this tool use. STOP what you are doing.";
const ledgerIn = async (transcript) => ledgerOf((await readSession({ path: transcript.save() })).journal);
const texts = (items) => items.map(({ text }) => text);

describe('What the human chose or turned down', () => {
  useSandbox();

  it('keeps a call that was refused without words, and takes one with words for a message', async () => {
    const transcript = new ClaudeTranscript().human('Clean up.').refuse('rm -rf docs', 'Keep the docs.');
    transcript.call('Bash', { command: 'git push --force' }).error(REFUSAL);
    transcript.call('Edit', { file_path: '/repo/a.ts', new_string: 'x' }).error(REFUSAL);
    assert.deepEqual(texts((await ledgerIn(transcript)).refusals), ['git push --force', 'Edit /repo/a.ts']);
  });

  it("takes Codex's refusal for neither a run nor a failure", async () => {
    for (const legacy of [true, false]) {
      const transcript = new CodexTranscript({ legacy }).human('Clean up.');
      transcript.call('exec_command', { cmd: 'git push --force' }, 'exec command rejected by user');
      const { refusals, commands } = await ledgerIn(transcript.command('cat log', 0, 'patch rejected by user'));
      assert.deepEqual([texts(refusals), commands], [['git push --force'], []]);
    }
  });

  it('says what the chosen option meant', async () => {
    const [question, options] = ['Which store?', [{ label: 'Local', description: 'One SQLite file' }]];
    const transcript = new ClaudeTranscript().human('Add a store.');
    transcript.call('AskUserQuestion', { questions: [{ question, options }] });
    const { facts } = await ledgerIn(transcript.result('Answered.', { answers: { [question]: 'Local' } }));
    assert.ok(texts(facts).some((text) => text.includes('Which store? (Local: One SQLite file)')));
  });

  it("lists the newest turn's last commands, also those that only looked", async () => {
    const transcript = new ClaudeTranscript().human('Build.').bash('make').human('Look around.');
    assert.deepEqual(texts((await ledgerIn(transcript.bash('ls').bash('cat a'))).steps), ['ls', 'cat a']);
  });
});
