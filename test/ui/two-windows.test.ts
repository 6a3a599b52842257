import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, useEditor } from '../harness/editor';
import { makeRepository } from '../harness/git';
import { startScriptedModel } from '../harness/scripted-model';
import { chat, sessionIn } from '../harness/skills';

describe('two windows on one project', () => {
  const settings = { 'distill.model.provider': 'openai-compatible', 'distill.model.name': 'scripted' };
  let [model, windows, session] = [];
  before(async () => {
    model = await startScriptedModel(() => ({ json: { action: 'skip' } }));
    settings['distill.model.endpoint'] = `${model.url}/v1`;
  });
  after(() => model.close());
  const editor = useEditor({ settings, prepare: ({ project }) => makeRepository(project) });

  const inBoth = (work) => Promise.all(windows.map(work));
  const logged = (words) => editor.logLines().filter((line) => line.includes(words)).length;
  const notified = async (words) =>
    (await inBoth((window) => window.notifications())).flat().filter((it) => it.includes(words)).length;

  /** The window that did not act says so in its log, so there is nothing more to wait for. */
  async function once(duty, count) {
    await eventually(async () => assert.deepEqual([logged(`by another: ${duty}`), await count()], [1, 1]));
  }

  it('both follow a session, and one reflects on it', async () => {
    windows = [editor, await editor.openWindow()];
    session = sessionIn(editor.project).human('Fix the totals.').edit('total.js').reply('Fixed.');
    session.save();
    await inBoth((window) => window.status('Fix the totals'));
    chat(session, 'Add the tax.', 'Round the tax.').save();
    await once('reflections', () => logged('Reflected on'));
    assert.equal(model.requests.length, 1);
  });

  it('one warns, and one takes the snapshot', async () => {
    session.human('Print the receipt.').reply('Printed.', 130_000).save();
    await inBoth((window) => window.status('77%'));
    await once('warnings', () => notified('nearing a compaction'));
    await eventually(() => assert.equal(logged('Took a snapshot'), 1));
  });

  it('a terminal command is recorded once, whichever window ran it', async () => {
    for (const [at, window] of windows.entries()) await window.runInTerminal(`ls missing-${at}`);
    const folder = join(editor.home, '.distill/terminal/joined');
    await eventually(() => {
      const logs = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
      const text = logs.map((name) => readFileSync(join(folder, name), 'utf8')).join('');
      assert.deepEqual(text.match(/(?<="command":"ls )missing-\d/g).sort(), ['missing-0', 'missing-1']);
    });
  });

  it('one offers a new session its block', async () => {
    await editor.execute('distill.saveSession', { name: 'totals' });
    sessionIn(editor.project, 2).human('Hello again.').save();
    await once('offers', () => notified('which has saved work'));
  });
});
