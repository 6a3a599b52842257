import assert from 'node:assert/strict';
import { join } from 'node:path';
import { projectOf } from '../../../src/store/project';
import { mirrorSettings, settingsFile } from '../../../src/store/settings';
import { CodexTranscript } from '../../harness/codex-transcript';
import { useSandbox } from '../../harness/sandbox';

describe('distill doctor', () => {
  const sandbox = useSandbox();
  const doctor = () => sandbox.distill(['doctor']);

  it('finds no problem on a new machine, and says how to start', () => {
    const { status, stdout } = doctor();
    assert.equal(status, 0);
    assert.match(stdout, /No model is used[^]*No problems found/);
  });

  it('counts sessions, names unknown record types and suggests connecting', () => {
    new CodexTranscript({ cwd: sandbox.project }).human('Hello.').event('novelty').event('novelty').save();
    const { status, stdout } = doctor();
    assert.equal(status, 0);
    assert.match(stdout, /Codex\n[^]*1 session in this project[^]*0\.177\.3[^]*event_msg\/novelty \(2\)/);
    assert.match(stdout, /Fix: Run `distill connect codex`/);
  });

  it('says that hooks wait to be trusted, and when they last ran', () => {
    assert.equal(sandbox.distill(['connect', 'codex', '--yes']).status, 0);
    const { status, stdout } = doctor();
    assert.equal(status, 1);
    assert.match(stdout, /installed in ~\/\.codex\/hooks\.json, not trusted, never ran\.\n {2}Problem: .+\n {4}Fix: /);
    const payload = { hook_event_name: 'UserPromptSubmit', session_id: 's1', prompt: 'Hello.' };
    sandbox.distill(['hook', 'codex'], { input: JSON.stringify(payload) });
    assert.match(doctor().stdout, /last ran \d{4}-/);
  });

  it('gives a fix for broken settings, a broken hooks file and half a model', async () => {
    sandbox.write(settingsFile(projectOf(sandbox.project)), '{');
    sandbox.write(join(sandbox.home, '.gemini/settings.json'), '{ "hooks": [');
    const broken = doctor();
    assert.deepEqual([broken.status, broken.stdout.match(/Problem: .+\n {4}Fix: /g).length], [1, 2]);
    await mirrorSettings(projectOf(sandbox.project), { 'model.provider': 'editor' });
    assert.match(doctor().stdout, /Model\n {2}Problem: .*distill\.model/);
  });

  it('says when the store cannot be written', () => {
    process.env.DISTILL_HOME = join(sandbox.write('file', ''), 'store');
    assert.match(doctor().stdout, /Problem: Nothing can be saved/);
  });

  it('shows no path of the user, no conversation, no endpoint and no secret', async () => {
    const token = ['ghp', 'a1B2'.repeat(9)].join('_');
    const transcript = new CodexTranscript({ cwd: sandbox.project, id: 'thread-private' });
    transcript.human('Our launch is a private matter.').event(token).event('private words').save();
    new CodexTranscript({
      cwd: sandbox.project,
      header: { history_base: { thread_id: 'gone', end_byte_offset: 9 } },
    }).save();
    const model = {
      'model.provider': 'openai-compatible',
      'model.name': 'small',
      'model.endpoint': 'https://private.example/v1',
    };
    await mirrorSettings(projectOf(sandbox.project), model);
    for (const { stdout } of [doctor(), sandbox.distill(['doctor', '--json'])]) {
      assert.match(stdout, /A transcript goes on from/);
      for (const hidden of [sandbox.folder, 'private', token]) assert.ok(!stdout.includes(hidden), stdout);
    }
  });
});
