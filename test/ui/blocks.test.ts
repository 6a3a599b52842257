import assert from 'node:assert/strict';
import { join } from 'node:path';
import { listBlocks } from '../../src/store/blocks';
import { projectOf } from '../../src/store/project';
import { edit, KnownSession, read } from '../harness/blocks';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { eventually, until, useEditor } from '../harness/editor';
import { commitFiles, makeRepository } from '../harness/git';

const TYPED = 'Keep every migration reversible.';

describe('the Resume Blocks view', () => {
  let session;
  const editor = useEditor({
    settings: { 'distill.save.sync': 'none' },
    prepare({ project }) {
      makeRepository(project, { 'orders.ts': 'export const orders = [];\n' });
      session = new ClaudeTranscript({ cwd: project })
        .human('Add paging to the orders list. Never edit the generated client.')
        .edit('orders.ts')
        .reply('I chose cursors over offsets because rows are inserted while a client pages.');
      session.save();
    },
  });
  const save = () =>
    editor.execute('distill.saveSession', { transcript: session.save(), note: 'Sort `orders.ts` next.' });
  const blocks = () => listBlocks(projectOf(editor.project));
  const theBlock = async () => (await blocks())[0];
  const blockRow = /^\s*paging/;

  it('shows a saved block with its branch', async () => {
    await editor.showView('distill.blocks');
    await new KnownSession(editor.project, session.id)
      .rule('Never edit the generated client.')
      .fact('decision', 'I chose cursors over offsets because rows are inserted while a client pages.')
      .save({ name: 'paging' });
    await editor.row(/^\s*paging.* · main/);
  });

  it('opens the block for editing, and the edit outlives the next save', async () => {
    await editor.clickRow(blockRow);
    await until('the entry', async () => (await editor.activeText()).includes('### Standing Rules'));
    await editor.evaluate(async (vscode, typed) => {
      const { document } = vscode.window.activeTextEditor;
      const change = new vscode.WorkspaceEdit();
      change.insert(document.uri, document.positionAt(document.getText().indexOf('- Never edit')), `- ${typed}\n`);
      await vscode.workspace.applyEdit(change);
      await document.save();
    }, TYPED);
    await editor.row(TYPED);
    session.human('Now sort the orders by date.').reply('They are sorted.');
    await save();
    assert.match((await theBlock()).text, /- Keep every migration reversible\.\n[^]*Sort `orders\.ts` next/);
    await editor.expand('Lifted Facts');
    await editor.row('chose cursors');
    await editor.screenshot('blocks');
  });

  it('compares the block with its previous version', async () => {
    await editor.rowMenu(blockRow, 'Compare');
    const label = () => editor.evaluate((vscode) => vscode.window.tabGroups.activeTabGroup.activeTab?.label ?? '');
    await eventually(async () => assert.match(await label(), /project\/paging: .* ↔ now/));
    await editor.execute('workbench.action.closeAllEditors');
  });

  it('prunes the block, and undo brings it back as it was', async () => {
    const { path } = (await theBlock()).entry;
    const before = read(path);
    await editor.rowAction(blockRow, 'Prune');
    await editor.row('Pruned');
    assert.deepEqual(await blocks(), []);
    await editor.notification('Pruned project/paging', 'Undo');
    await eventually(() => assert.equal(read(path), before));
    await editor.row(blockRow);
  });

  it('resumes to the clipboard, led by what has drifted', async () => {
    commitFiles(editor.project, { 'orders.ts': 'export const orders = [1];\n' }, 'Add an order');
    await editor.execute('distill.refreshBlocks');
    await editor.row(/^\s*paging.*drifted/);
    await editor.rowAction(blockRow, 'Resume');
    await editor.pick('Clipboard');
    await editor.page.locator('.statusbar').getByText('Copied the text for a fresh session').waitFor();
    await eventually(async () =>
      assert.match(await editor.clipboard(), /1 new commit[^]*## Session State[^]*reversible/),
    );
  });

  it('finds a line as the user types, and opens it', async () => {
    await editor.begin('distill.search');
    await until('the search box', () => editor.quickInput.isVisible());
    await editor.quickInput.locator('input[type=text]').fill('migrations');
    await editor.pick(TYPED);
    const line = (vscode) =>
      vscode.window.activeTextEditor?.document.lineAt(vscode.window.activeTextEditor.selection.start).text;
    await eventually(async () => assert.equal(await editor.evaluate(line), `- ${TYPED}`));
  });

  it('renames a block, and follows an edit made outside the editor', async () => {
    assert.equal(await editor.execute('distill.renameBlock', { name: 'paging', to: 'cursors' }), 'project/cursors');
    await editor.row(/^\s*cursors/);
    edit((await theBlock()).entry.path, /-cursors$/m, '-paging');
    await editor.row(blockRow);
  });

  it('marks a line that came with the repository until the user approves it', async () => {
    await editor.configure('distill.store.folder', 'notes');
    const settings = join(projectOf(editor.project).folder, 'settings.json');
    await eventually(() => assert.match(read(settings), /"store\.folder": "notes"/));
    const path = join(editor.project, 'notes/knowledge/team.md');
    const heading = '## Session State — 2026-03-02 09:00 ^compact-resume-2026-03-02-billing';
    commitFiles(
      editor.project,
      { 'notes/knowledge/team.md': `${heading}\n### Standing Rules\n- Round half up.\n` },
      'Share',
    );
    await editor.execute('distill.refreshBlocks');
    await editor.rowAction(/^\s*billing.*1 unconfirmed/, 'Approve');
    await editor.pick('Round half up.');
    await editor.quickInput.getByRole('button', { name: 'OK' }).click();
    await eventually(async () =>
      assert.equal((await editor.execute('distill.resume', { name: 'billing' })).unconfirmed, 0),
    );
    assert.match(read(path), /Round half up/);
  });

  it('offers a new session on the branch its block', async () => {
    await editor.execute('workbench.action.closeAllEditors');
    const start = new Date().toISOString();
    new ClaudeTranscript({ cwd: editor.project, id: '5e551012-0000-4000-8000-000000000002', start })
      .human('Hello.')
      .reply('Hello.')
      .save();
    await editor.evaluate((vscode) => vscode.env.clipboard.writeText(''));
    await editor.notification('has saved work', 'Resume paging');
    await eventually(async () => assert.match(await editor.clipboard(), /Resuming `project\/paging`/));
    await editor.notification('Copied the resume block. Paste it into Claude Code.');
  });
});
