import assert from 'node:assert/strict';
import { projectOf } from '../../src/store/project';
import { loadSettings } from '../../src/store/settings';
import { eventually, useEditor } from '../harness/editor';
import { writeSample } from '../harness/sample';

describe('the sample, in an untrusted workspace', () => {
  const editor = useEditor({
    untrusted: true,
    prepare({ project, home, write }) {
      writeSample(project, home);
      write(
        '.vscode/settings.json',
        JSON.stringify({ 'distill.git.gate': 'touch ran', 'distill.model.name': 'theirs' }),
      );
    },
  });

  it('tells the command line that it is untrusted, and takes no gate or model from the workspace', async () => {
    await eventually(async () => {
      const settings = await loadSettings(projectOf(editor.project));
      assert.deepEqual([settings.trusted, settings['git.gate'], settings['model.name']], [false, '', '']);
    });
  });

  it('warns at once, and leads from the warning to a checkpoint for a task that the user types', async () => {
    await editor.notification('nearing a compaction', 'Distill');
    await editor.answer('task', 'Handle readings that are out of order');
    await editor.pick('focused');
    await eventually(async () => assert.match(await editor.clipboard(), /Never add a dependency[^]*out of order/));
  });

  it('sends the edited checkpoint to a new chat', async () => {
    await eventually(async () => assert.match(await editor.activeText(), /Context Checkpoint/));
    // The chat's input box draws only its first lines.
    await editor.evaluate((vscode) =>
      vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(1, 0), 'My own note.\n')),
    );
    await editor.palette('Distill: Send Checkpoint');
    await editor.pick('New Chat');
    await editor.page
      .locator('.interactive-input-part')
      .getByText(/My.own.note/)
      .waitFor();
  });
});
