import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBlock, openBlock } from '../../../src/store/blocks';
import { versionsOf } from '../../../src/store/history';
import { projectOf } from '../../../src/store/project';
import { restoreVersions } from '../../../src/workflows/curate';
import { openSession } from '../../../src/workflows/open';
import { takeSnapshot } from '../../../src/workflows/snapshot';
import { count, edit, filesUnder, read } from '../../harness/blocks';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSaving } from '../../harness/saving';

const SECRET = 'Tr0ub4dor-91x';

describe('a secret that is named only after a save', () => {
  const saving = useSaving();
  const project = () => projectOf(saving.project);
  const holders = (secret = SECRET) => filesUnder(project().folder).filter((file) => read(file).includes(secret));
  const resumed = (name = 'main') => saving.distill(['resume', name, '--budget', '50000']).stdout;
  const snapshot = async (transcript = saving.transcript) =>
    takeSnapshot(await openSession({ path: transcript.save() }));
  const use = (secret = SECRET) =>
    saving.transcript
      .human(`Always sign in to the shop with ${secret} first. Never send ${secret} to the mirror.`)
      .bash(`psql shop ${secret}`, 'Error: refused', 1)
      .reply(`I decided to keep ${secret} for the cart because it works.`);
  const name = (secret = SECRET, transcript = saving.transcript) =>
    transcript.bash('cat .env', `DB_PASSWORD='${secret}'`).reply('That is all.');
  const handLines = async () =>
    (await openBlock(project(), await findBlock(project(), 'main'))).lines
      .filter(({ byHand }) => byHand)
      .map(({ text }) => text);

  for (const [occasion, store] of Object.entries({ save: () => saving.run('save'), snapshot })) {
    it(`leaves the blocks, prose, records, history and snapshots at the next ${occasion}`, async () => {
      use();
      saving.run('save', '--name', 'earlier', '--note', `Try ${SECRET} again.`);
      saving.run('save', '--name', 'main');
      saving.run('save');
      for (const folder of ['knowledge', 'saves', 'history', 'snapshots'])
        assert.match(holders().join(), new RegExp(`/${folder}/`));

      name();
      await store();
      assert.deepEqual(holders(), []);
      assert.match(resumed(), /sign in to the shop with \[REDACTED\] first/);
      assert.match(resumed('earlier'), /Try \[REDACTED\] again/);
      const { stdout } = saving.distill(['search', 'cart']);
      assert.match(stdout, /· Decision · Agent said: I decided to keep \[REDACTED\] for the cart/);
      assert.deepEqual(await handLines(), []);
      const { block } = saving.run('save');
      assert.equal(count(block, '· Decision ·'), 1);

      await restoreVersions(project(), (await versionsOf(project(), 'project/main')).slice(-1));
      assert.deepEqual(await handLines(), []);
    });
  }

  it('keeps what a person added, reworded, deleted and pruned', async () => {
    use();
    saving.run('save');
    const { file } = saving.run('save');
    edit(file, /^- \d{4}.* · Decision · .*\n/m, 'My own paragraph.\n');
    edit(file, /^- Always sign in.*/m, `- Sign in with ${SECRET} last.\n- Use spaces.`);
    name();
    await snapshot();
    edit(file, /^- Never send.*\n/m, '');

    for (const { block } of [saving.run('save'), saving.run('save')]) {
      const [, rules] = /### Standing Rules\n([^#]*)\n\n/.exec(block);
      assert.equal(rules, '- Sign in with [REDACTED] last.\n- Use spaces.');
      assert.match(block, /^My own paragraph\.$/m);
      assert.doesNotMatch(block, /· Decision ·/);
    }
    assert.deepEqual(holders(), []);
  });

  it('keeps a rule that a person reworded once, when the save itself takes the secret out of it', () => {
    use();
    edit(saving.run('save').file, /^- Always sign in.*/m, `- Sign in with ${SECRET} last.`);
    name();
    for (const { block } of [saving.run('save'), saving.run('save')]) {
      const [, rules] = /### Standing Rules\n([^#]*)\n\n/.exec(block);
      assert.equal(rules, '- Sign in with [REDACTED] last.\n- Never send [REDACTED] to the mirror. [L6]');
    }
  });

  it('is found where Markdown escaped part of it', async () => {
    use('Tr0ub<dor-91x');
    assert.match(saving.run('save').block, /Tr0ub\\<dor/);
    name('Tr0ub<dor-91x');
    await snapshot();
    assert.deepEqual(holders('dor-91x'), []);
  });

  it('leaves what a resumed session inherited, and a rule that was added by command', async () => {
    use();
    saving.run('save');
    saving.transcript = new ClaudeTranscript({ cwd: saving.project, id: 'next' }).human(resumed()).reply('Ready.');
    saving.command('rules', 'add', `Keep ${SECRET} for staging.`);
    name();
    assert.match(saving.run('save').block, /shop with \[REDACTED\] first[^]*Keep \[REDACTED\] for staging/);
    assert.deepEqual(holders(), []);
  });

  it("leaves a rule that was added by command before a subagent's hook gives it", () => {
    saving.command('rules', 'add', `Keep ${SECRET} for staging.`);
    const { id, cwd } = name();
    const call = { hook_event_name: 'SubagentStart', session_id: id, transcript_path: saving.transcript.save(), cwd };
    const { stdout } = saving.distill(['hook', 'claude'], { input: JSON.stringify({ ...call, agent_id: 'one' }) });
    assert.match(stdout, /Keep \[REDACTED\] for staging/);
  });

  it('leaves a shared block at a save and not in the background, and its lines stay confirmed', async () => {
    saving.dirty();
    saving.configure({ 'store.folder': 'notes' });
    use();
    const { file } = saving.run('save', '--commit');
    assert.equal(file, join(saving.project, 'notes/knowledge/project.md'));
    name();
    await snapshot();
    assert.ok(read(file).includes(SECRET));
    saving.run('save', '--commit');
    assert.ok(!read(file).includes(SECRET));
    assert.deepEqual(holders(), []);
    assert.equal(JSON.parse(saving.distill(['resume', 'main', '--json']).stdout).unconfirmed, 0);
  });

  it("stays in an unrelated session's block and snapshot, where it may be no secret", async () => {
    use();
    const { file } = saving.run('save');
    const [before, holding] = [read(file), holders()];
    const other = new ClaudeTranscript({ cwd: saving.project, id: 'other' }).human('Look at the settings.');
    await snapshot(name(SECRET, other));
    assert.equal(read(file), before);
    assert.deepEqual(holders(), holding);
  });

  it('leaves the other files when one is damaged', async () => {
    use();
    saving.run('save');
    writeFileSync(join(project().folder, 'saves/0000000000000000.json'), '{');
    name();
    assert.equal(saving.run('save').status, 0);
    assert.deepEqual(holders(), []);
  });
});
