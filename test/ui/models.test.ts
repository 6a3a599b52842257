import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf } from '../../src/store/project';
import { settingsFile } from '../../src/store/settings';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { eventually, until, useEditor } from '../harness/editor';
import { filesBelow } from '../harness/exits';
import { makeRepository } from '../harness/git';
import { useModelServer } from '../harness/model-server';
import { fixture } from '../harness/sandbox';

const VERDICT = { resumable: true, specific: true };

describe('models in the editor', () => {
  let session;
  const server = useModelServer();
  const editor = useEditor({
    extensions: [fixture('models/provider')],
    settings: { 'distill.agents.paths': { claude: '/bin/false' }, 'distill.skills.enabled': false },
    prepare({ project, write }) {
      makeRepository(project, { 'stock.js': 'old\n' });
      write('stock.js', 'new\n');
      session = new ClaudeTranscript({ cwd: project }).human('Fix the stock count.').reply('Fixed it.');
      session.save();
    },
  });
  const save = async () => (await editor.execute('distill.saveSession', { transcript: session.path })).review.summary;
  /** The progress of a save lingers for a moment. */
  const isAlone = () => eventually(async () => assert.equal((await editor.notifications()).length, 1));
  const status = () => JSON.parse(editor.distill(['model', '--json']).stdout || '{}');

  it('asks for nothing more after a save that did not go well', async () => {
    await editor.palette('Distill: Wrap Up');
    await editor.answer('An optional note', '');
    await until('the preview', async () => (await editor.quickInput.innerText()).includes('what to sync'));
    await editor.execute('workbench.action.closeQuickOpen');
    await editor.notification('Not safe to clear');
    await isAlone();
    await editor.clearNotifications();
    assert.equal(status().consent, 'not asked');
  });

  it("offers the next step, the session's own agent and memory pointers, one at a time", async () => {
    const onlyNotification = async (words, button) => {
      await editor.notification(words);
      await isAlone();
      await editor.notification(words, button);
    };
    await editor.configure('distill.save.sync', 'none');
    await editor.palette('Distill: Save Session');
    await editor.answer('An optional note', '');
    await until('the report', async () => /^# Session saved[^]*checked by code only/.test(await editor.activeText()));
    await editor.screenshot('first-save');
    await onlyNotification('ready to compact', 'Copy the Sentence');
    await onlyNotification(/own agent review.*are sent/, 'Allow');
    await onlyNotification('project memory', 'Allow');
    await until('the consent', () => status().consent === 'allowed');
    await until('the pointer', () => existsSync(join(session.path, '../memory/project_project.md')));
    assert.match(await save(), /warning: No answer from Claude Code/);
    assert.deepEqual(
      (await editor.notifications()).filter((text) => /own agent|project memory/.test(text)),
      [],
    );
  });

  it("has one of the editor's models review a block, and logs the cost", async () => {
    await editor.execute('scripted.reply', JSON.stringify(VERDICT));
    await editor.palette('Distill: Choose Model');
    await editor.pick('Scripted One');
    await until('the settings', () => status().name === 'scripted/one');
    assert.match(await save(), /checked by code and by scripted\/one/);
    assert.match((await editor.execute('scripted.reply', '')).at(-1), /THE BLOCK\s+## Session State/);
    const channel = () =>
      Object.entries(filesBelow(join(editor.userData, 'logs'))).find(([path]) =>
        path.endsWith('Session Distiller.log'),
      )[1];
    await until('the output channel', () => /review by scripted\/one: cost about \d+ tokens/.test(channel()));
  });

  it('gives up on a model that never answers', async () => {
    await editor.configure('distill.model.timeoutSeconds', 1);
    await until('the short deadline', () => mirrored()['model.timeoutSeconds'] === 1);
    assert.match(await save(), /checked by code only.*took longer than 1 second/);
    await editor.configure('distill.model.timeoutSeconds', 90);
  });

  it('sends an endpoint the key from secret storage', async () => {
    server.reply(VERDICT);
    await editor.palette('Distill: Set Model API Key');
    await editor.answer('API key', 'made-up-key');
    await editor.palette('Distill: Choose Model');
    await editor.pick('OpenAI-compatible');
    await editor.answer('base address', server.settings['model.endpoint']);
    await editor.answer("model's name", 'local');
    await until('the settings', () => status().name === 'local' && status().provider === 'openai-compatible');
    assert.match(await save(), /by local at 127/);
    assert.equal(server.requests[0].headers.authorization, 'Bearer made-up-key');
  });

  function mirrored() {
    return JSON.parse(readFileSync(settingsFile(projectOf(editor.project)), 'utf8'));
  }
});
