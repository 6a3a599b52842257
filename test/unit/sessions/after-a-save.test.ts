import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf } from '../../../src/store/project';
import { editRules, openSession } from '../../../src/workflows/open';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { makeRepository } from '../../harness/git';
import { useSandbox } from '../../harness/sandbox';

describe('A session that has saved', () => {
  const sandbox = useSandbox();
  const start = () =>
    new ClaudeTranscript({ cwd: sandbox.project })
      .human('Write the tide parser. Never use tabs in the parser.')
      .edit('parse.js')
      .reply('It is written.');
  const run = (command, transcript, ...more) => {
    const { status, stdout, stderr } = sandbox.distill([command, '--transcript', transcript.save(), ...more]);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  const editBlock = (change) => {
    const folder = join(projectOf(sandbox.project).folder, 'knowledge');
    const entry = join(folder, readdirSync(folder)[0]);
    writeFileSync(entry, change(readFileSync(entry, 'utf8')));
  };
  const open = (transcript) => openSession({ path: transcript.save() });
  const inForce = async (transcript) =>
    (await open(transcript)).ledger.rules.filter(({ status }) => status === 'active').map(({ text }) => text);
  const reword = (text) =>
    text.replace(/^- Never use tabs.*/m, '- Always use tabs in the parser.\n- Never touch the vendor folder.');

  it('has one set of rules everywhere once its block was edited by hand, also after another save', async () => {
    const transcript = start();
    run('save', transcript);
    editBlock(reword);
    const hook = (hook_event_name) => {
      const input = JSON.stringify({
        hook_event_name,
        source: 'compact',
        session_id: transcript.id,
        transcript_path: transcript.path,
      });
      return sandbox.distill(['hook', 'claude'], { input }).stdout;
    };
    for (const text of [run('checkpoint', transcript), ...['SubagentStart', 'PreCompact', 'SessionStart'].map(hook)]) {
      assert.match(text, /Always use tabs[^]*vendor folder/);
      assert.doesNotMatch(text, /Never use tabs/);
    }
    run('save', transcript.human('Add a test.').reply('It is added.'));
    assert.deepEqual(await inForce(transcript), ['Always use tabs in the parser.', 'Never touch the vendor folder.']);
  });

  it('lets the user end a rule that they wrote by hand, in words or by command', async () => {
    const transcript = start();
    run('save', transcript);
    editBlock(reword);
    transcript.human('You can touch the vendor folder now.').reply('Noted.');
    assert.deepEqual(await inForce(transcript), ['Always use tabs in the parser.']);
    const session = await open(transcript);
    await editRules(session, { drop: session.ledger.rules.find(({ status }) => status === 'active').id });
    assert.deepEqual(await inForce(transcript), []);
    run('save', transcript);
    assert.deepEqual(await inForce(transcript), []);
  });

  it('drops a rule that was added by command and then deleted from the block', async () => {
    const transcript = start();
    await editRules(await open(transcript), { add: 'Feed the quokka.' });
    run('save', transcript);
    editBlock((text) => text.replace(/^- Feed the quokka.*\n/m, ''));
    assert.deepEqual(await inForce(transcript), ['Never use tabs in the parser.']);
  });

  it("still gives its own transcript's rules when the record of its save is damaged", async () => {
    const transcript = start();
    run('save', transcript);
    const folder = join(projectOf(sandbox.project).folder, 'last-saves');
    writeFileSync(join(folder, readdirSync(folder)[0]), '{');
    assert.deepEqual(await inForce(transcript), ['Never use tabs in the parser.']);
  });

  it("knows the save's own commits, as does the session that resumes it, which is named for the work", async () => {
    makeRepository(sandbox.project);
    const transcript = start();
    sandbox.write('parse.js', 'one');
    run('wrap-up', transcript, '--yes');
    sandbox.write('parse.js', 'two');
    const report = run('wrap-up', transcript.human('Handle flat peaks.').edit('parse.js').reply('Handled.'), '--yes');
    const { commits } = (await open(transcript)).ledger;
    assert.deepEqual(
      commits.map(({ source }) => source.origin),
      ['save', 'save'],
    );
    const checkpoint = run('checkpoint', transcript, '--mode', 'comprehensive');
    assert.ok(
      commits.every(({ hash }) => checkpoint.includes(hash.slice(0, 7))),
      checkpoint,
    );
    assert.doesNotMatch(checkpoint, /commit has been seen/);

    const sentence = /Continue from the resume block.*/.exec(report)[0];
    const { ledger } = await open(new ClaudeTranscript({ cwd: sandbox.project, id: 'next' }).human(sentence));
    assert.deepEqual(ledger.commits, commits);
    assert.match(ledger.session.title, /^Write the tide parser/);
  });
});
