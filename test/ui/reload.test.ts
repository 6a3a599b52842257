import assert from 'node:assert/strict';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { eventually, until, useEditor } from '../harness/editor';
import { filesBelow } from '../harness/exits';

describe('a checkpoint that is open when the window reloads', () => {
  const editor = useEditor({
    prepare({ project }) {
      new ClaudeTranscript({ cwd: project })
        .human('Fix the totals. Never round before summing.')
        .reply('Fixed.')
        .save();
    },
  });
  const provided = (provider) =>
    editor.evaluate(async (vscode, provider) => {
      const { uri } = vscode.window.activeTextEditor.document;
      return (await vscode.commands.executeCommand(`vscode.execute${provider}Provider`, uri)).length;
    }, provider);

  async function reload() {
    await until('the backup of the text', () =>
      Object.values(filesBelow(editor.userData)).some((text) => text.includes('Context Checkpoint')),
    );
    const loaded = editor.page.waitForEvent('load');
    await editor.begin('workbench.action.reloadWindow');
    await loaded;
    await editor.status('Fix the totals');
  }

  it('keeps its buttons and its links', async () => {
    await editor.status('Fix the totals');
    await editor.palette('Distill: Distill for Subagent');
    await editor.answer('task', 'Check the sums');
    await editor.pick('focused');
    await until('the checkpoint', async () => /Context Checkpoint/.test(await editor.activeText()));
    await reload();
    await editor.page.locator('.codelens-decoration').getByText('Send to a New Chat').waitFor();
    await editor.screenshot('checkpoint-after-reload');
    await eventually(async () => assert.ok((await provided('Link')) > 0));
    await editor.evaluate((vscode) => vscode.env.clipboard.writeText(''));
    await editor.execute('distill.copyCheckpoint');
    assert.match(await editor.clipboard(), /Never round before summing/);
  });

  it('leaves nothing to the next untitled document once it is closed', async () => {
    await editor.execute('workbench.action.revertAndCloseActiveEditor');
    await editor.evaluate(async (vscode) => {
      await vscode.window.showTextDocument(
        await vscode.workspace.openTextDocument({ language: 'markdown', content: '[L1]' }),
      );
    });
    assert.deepEqual([await provided('CodeLens'), await provided('Link')], [0, 0]);
  });
});
