import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until, useEditor } from '../harness/editor';

const SETTINGS = '{\n  // Mine.\n  "model": "small"\n}\n';

describe('Connecting an agent in the editor', () => {
  const settingsFile = () => join(editor.home, '.claude/settings.json');
  const editor = useEditor({ prepare: () => editor.write(settingsFile(), SETTINGS) });

  it("puts `distill` on the terminals' PATH", async () => {
    await until('the launcher', () => existsSync(join(editor.home, '.distill/bin/distill')));
    assert.equal(await editor.runInTerminal('distill --version > version.txt'), 0);
    assert.match(readFileSync(join(editor.project, 'version.txt'), 'utf8'), /^\d+\.\d+\.\d+/);
  });

  it('shows the diff, and changes the settings only once the user agrees', async () => {
    await editor.begin('distill.connect');
    await editor.pick('Claude Code');
    await until('the question', async () => (await editor.picks()).join().includes('add the skill'));
    await until('the diff', async () => (await editor.activeText()).includes('hook claude'));
    await editor.screenshot('connect');
    assert.equal(readFileSync(settingsFile(), 'utf8'), SETTINGS);

    await editor.pick('Connect, and add the skill');
    await editor.notification('Claude Code is connected');
    assert.match(readFileSync(settingsFile(), 'utf8'), /Mine[^]*hook claude/);
    assert.equal(await editor.evaluate((vscode) => vscode.window.tabGroups.activeTabGroup.tabs.length), 0);
  });

  it('disconnects with no question', async () => {
    const { changed } = await editor.execute('distill.disconnect', { agent: 'claude' });
    assert.equal(changed.length, 2);
    assert.equal(readFileSync(settingsFile(), 'utf8'), SETTINGS);
  });
});
