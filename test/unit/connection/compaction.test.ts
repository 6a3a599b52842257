import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectorById } from '../../../src/agents/connectors';
import { cacheFileOf } from '../../../src/sessions/cache-file';
import { takePrepared } from '../../../src/sessions/prepared';
import { recordTerminalCommand } from '../../../src/sessions/terminal-log';
import { projectOf } from '../../../src/store/project';
import { listSnapshots } from '../../../src/store/snapshots';
import { answerHook } from '../../../src/workflows/hook';
import { editRules, openSession } from '../../../src/workflows/open';
import { until } from '../../harness/editor/until';
import { useSandbox } from '../../harness/sandbox';
import { variedSession } from '../sessions/sample';

describe('The hooks around a compaction', () => {
  const sandbox = useSandbox();
  const session = () => {
    const transcript = variedSession({ cwd: sandbox.project });
    transcript.save();
    return transcript;
  };
  const large = () => {
    const transcript = session().read('big.ts', 'x'.repeat(9_000_000)).reply('It is read.');
    transcript.save();
    return transcript;
  };
  const payloadOf = ({ id, path }, hook_event_name) => ({
    session_id: id,
    transcript_path: path,
    hook_event_name,
    source: 'compact',
  });
  const before = (transcript, detach?) =>
    answerHook(connectorById('claude'), payloadOf(transcript, 'PreCompact'), detach);
  const after = async (transcript) =>
    JSON.parse(await answerHook(connectorById('claude'), payloadOf(transcript, 'SessionStart'))).hookSpecificOutput
      .additionalContext;
  const snapshots = () => listSnapshots(projectOf(sandbox.project));

  it('prepares, once, the very text that would be made after the compaction', async () => {
    const transcript = session();
    await before(transcript);
    const path = transcript.compact('The header row was added.').save();
    assert.equal(await takePrepared({ path }, 'codex'), undefined);
    const prepared = await takePrepared({ path }, 'claude');
    assert.equal(await takePrepared({ path }, 'claude'), undefined);
    assert.equal(prepared, await after(transcript));
  });

  const changes = {
    'a prompt': (transcript) => transcript.human('Never touch the quokka table.').reply('Noted.').save(),
    'an edit': (transcript) => transcript.edit('src/quokka.ts').reply('It is edited.').save(),
    'a rewritten transcript': ({ path }) =>
      writeFileSync(path, readFileSync(path, 'utf8').replaceAll('vendor', 'quokka')),
    'a rule added by hand': async ({ path }) => editRules(await openSession({ path }), { add: 'Feed the quokka.' }),
    "a terminal's command": ({ id }) =>
      recordTerminalCommand(
        { agent: 'claude', id },
        { command: 'make test-quokka', exitCode: 2, output: 'Error: no', time: 2e12 },
      ),
    'a save': ({ path }) => sandbox.distill(['save', '--transcript', path, '--note', 'The quokka is next.']),
  };
  for (const [name, change] of Object.entries(changes)) {
    it(`takes in ${name} from after the text was prepared`, async () => {
      const transcript = session();
      await before(transcript);
      await change(transcript);
      assert.match(await after(transcript), /quokka/);
    });
  }

  it('takes in an edit to the saved block from after the text was prepared', async () => {
    const transcript = session();
    sandbox.distill(['save', '--transcript', transcript.path]);
    await before(transcript);
    const folder = join(projectOf(sandbox.project).folder, 'knowledge');
    const entry = join(folder, readdirSync(folder)[0]);
    writeFileSync(entry, readFileSync(entry, 'utf8').replaceAll('vendor folder', 'quokka folder'));
    assert.match(await after(transcript), /quokka/);
  });

  it('makes the text again when the prepared one is damaged', async () => {
    const transcript = session();
    await before(transcript);
    const file = cacheFileOf({ path: transcript.path }, 'prepared');
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('vendor', 'quokka'));
    assert.match(await after(transcript), /Never edit the vendor folder/);
  });

  async function withDetachedProcess(transcript, event) {
    // The process must be over before its folder is removed, and this mark is the last thing that it does.
    const mark = join(sandbox.folder, 'over');
    const probe = sandbox.write(
      'probe.cjs',
      `const leaveMark = () => require('fs').writeFileSync(${JSON.stringify(mark)}, '');
      if (process.argv.includes('--detached')) process.once('beforeExit', () => process.on('exit', leaveMark));`,
    );
    const { stdout } = sandbox.distill(['hook', 'claude'], {
      input: JSON.stringify(payloadOf(transcript, event)),
      env: { ...process.env, NODE_OPTIONS: `--require ${probe}` },
    });
    await until('the detached process to end', () => existsSync(mark));
    return stdout;
  }

  it("answers with the rules, and leaves a large session's snapshot to a process of its own", async () => {
    const transcript = large();
    assert.match(await withDetachedProcess(transcript, 'PreCompact'), /Never edit the vendor folder/);
    assert.equal((await snapshots()).length, 1);
    assert.equal(await takePrepared({ path: transcript.path }, 'claude'), await after(transcript));
  });

  it("leaves the snapshot at a large session's end to a process of its own", async () => {
    assert.equal(await withDetachedProcess(large(), 'SessionEnd'), '');
    assert.equal((await snapshots()).length, 1);
  });

  it('takes the snapshot itself when no process can start', async () => {
    await before(large(), async () => false);
    assert.equal((await snapshots()).length, 1);
  });

  it('takes the snapshot after the compaction when the process was ended', async () => {
    const transcript = large();
    await before(transcript, async () => true);
    assert.equal((await snapshots()).length, 0);
    assert.match(await after(transcript), /Never edit the vendor folder/);
    assert.equal((await snapshots()).length, 1);
  });
});
