import assert from 'node:assert/strict';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { eventually, until, useEditor } from '../harness/editor';
import { addRemote, git, makeRepository } from '../harness/git';
import { TOKEN } from '../harness/saving';

describe('Save Session and Wrap Up in the editor', () => {
  let remote;
  const editor = useEditor({
    prepare({ project, write }) {
      remote = addRemote(makeRepository(project, { 'upload.js': 'export const retries = 0;\n' }));
      write('upload.js', 'export const retries = 3;\n');
      write('notes.txt', 'mine\n');
      write('key.js', `export const key = '${TOKEN}';\n`);
      new ClaudeTranscript({ cwd: project })
        .human('Add retries to the uploader.')
        .edit('upload.js')
        .reply('It tries three times.')
        .save();
    },
  });
  const row = (text) => editor.quickInput.locator('.monaco-list-row').filter({ hasText: text }).first();
  const isTicked = (text) => row(text).getByRole('checkbox').isChecked();
  const accept = () => editor.quickInput.getByRole('button', { name: 'OK' }).click();
  const report = (words) =>
    until(`the report ${words}`, async () => words.test(await editor.activeText()) && editor.activeText());

  async function begin(title, note = '') {
    await editor.clearNotifications();
    await editor.execute('workbench.action.closeAllEditors');
    await editor.palette(`Distill: ${title}`);
    await editor.answer('An optional note', note);
  }

  async function press(text, button) {
    await until(`${button} on ${text}`, async () => {
      await row(text).hover({ timeout: 5000 });
      await row(text).locator(`[aria-label^="${button}"]`).dispatchEvent('click', {}, { timeout: 5000 });
      return true;
    });
  }

  it('previews every change, asks twice about a secret, and offers no clear after a declined sync', async () => {
    await begin('Wrap Up');
    await eventually(async () =>
      assert.deepEqual(await Promise.all(['upload.js', 'notes.txt', 'key.js'].map(isTicked)), [true, true, false]),
    );
    assert.match(
      (await editor.picks()).join(' '),
      /key\.js[^]*holds a secret[^]*not touched by this session[^]*default branch/,
    );
    await editor.page.getByText('Wrap Up (Claude Code): Waiting for your choice').first().waitFor();
    await press('upload.js', 'Show the Diff');
    await until('the diff', () =>
      editor.page.locator('.monaco-diff-editor').getByText('retries = 0').first().isVisible(),
    );
    await editor.screenshot('wrap-up-preview');
    await editor.pick('key.js');
    await eventually(async () => assert.ok(await isTicked('key.js')));
    await accept();
    await editor.dialog('looks like a secret', 'Cancel');
    await until('the preview again', () => row('key.js').isVisible());
    await editor.execute('workbench.action.closeQuickOpen');
    await report(/^# Not safe to clear: the block is saved/);
    await editor.notification('Not safe to clear, though the block is saved. The sync was declined', 'Try Again');
    await until('the question again', async () => (await editor.quickInput.innerText()).includes('An optional note'));
    await editor.execute('workbench.action.closeQuickOpen');
    assert.equal(git(editor.project, 'rev-list', '--count', 'HEAD'), '1');
  });

  it('goes from the preview to a pushed commit, a block and the offer to clear', async () => {
    editor.write('key.js', 'export const key = process.env.KEY;\n');
    await begin('Wrap Up', 'Next, raise the limit in upload.js.');
    await eventually(async () => assert.ok(await isTicked('notes.txt')));
    await editor.pick('notes.txt');
    await eventually(async () => assert.ok(!(await isTicked('notes.txt'))));
    await press('Commit: Add retries to the uploader', 'Edit the Commit Message');
    await editor.answer('The commit message', 'Retry uploads three times');
    await eventually(async () =>
      assert.ok((await isTicked('Commit: Retry uploads')) && !(await isTicked('notes.txt'))),
    );
    await accept();
    assert.match(await report(/^# Wrapped up: safe to clear/), /`notes\.txt` \(unticked in the preview\)/);
    assert.equal(
      git(remote, 'show', '--format=%s', '--name-only', 'main'),
      'Retry uploads three times\n\nkey.js\nupload.js',
    );
    assert.match(editor.distill(['resume']).stdout, /Next, raise the limit in upload\.js\./);
    await editor.screenshot('wrap-up-report');
    await editor.notification('safe to clear', 'Clear and Resume');
    await eventually(async () => assert.equal(await editor.clipboard(), '/clear'));
  });

  it('stops a gate that is cancelled, and still saves the block', async () => {
    await editor.configure('distill.git.gate', 'sleep 600');
    await begin('Save Session');
    await eventually(async () => assert.ok(await isTicked('notes.txt')));
    await accept();
    await editor.notification('Running the gate', 'Cancel');
    await report(/^# Session saved[^]*The sync was cancelled/);
    assert.equal(git(editor.project, 'status', '--porcelain'), '?? notes.txt');
    await editor.notification('ready to compact', 'Compact and Resume');
    await eventually(async () => assert.equal(await editor.clipboard(), '/compact'));
  });

  it('leaves git alone when a caller gives no consent', async () => {
    const { safe, block } = await editor.execute('distill.wrapUp', {});
    assert.deepEqual([safe, typeof block.anchor], [false, 'string']);
    assert.equal(git(editor.project, 'status', '--porcelain'), '?? notes.txt');
  });
});
