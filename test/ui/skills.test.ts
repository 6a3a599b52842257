import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, until, useEditor } from '../harness/editor';
import { startScriptedModel } from '../harness/scripted-model';
import { chat, RELEASE_NOTES, sessionIn, skillText } from '../harness/skills';

describe('the Skills view', () => {
  const settings = { 'distill.model.provider': 'openai-compatible', 'distill.model.name': 'scripted' };
  let model;
  let reply = RELEASE_NOTES;
  let transcript;
  before(async () => {
    model = await startScriptedModel(() => ({ json: reply }));
    settings['distill.model.endpoint'] = `${model.url}/v1`;
  });
  after(() => model.close());
  const editor = useEditor({
    settings,
    prepare({ write, project }) {
      write('.claude/skills/broken/SKILL.md', '---\nname: [\n---\n');
      write('.agents/skills/deploy/SKILL.md', skillText('deploy'));
      transcript = sessionIn(project).human('Draft the release notes.').skill('deploy').reply('Here they are.');
      transcript.save();
    },
  });
  const file = (name) => join(editor.project, '.agents/skills', name, 'SKILL.md');
  const tabs = () =>
    editor.evaluate((vscode) => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label)));
  const append = (line) =>
    editor.evaluate(async (vscode, line) => {
      const active = vscode.window.activeTextEditor;
      await active.edit((edit) => edit.insert(new vscode.Position(active.document.lineCount, 0), line));
    }, line);

  it('lists skills with their loads and problems', async () => {
    await editor.showView('distill.skills');
    await editor.row(/broken.*invalid/);
    await editor.row(/deploy.*1 load/);
  });

  it('has a proposal in the inbox after the third prompt, with a badge, a diff and its turns', async () => {
    await editor.status('Draft the release notes');
    chat(transcript, 'Put breaking changes first, 100% of the time.', 'Group them by audience.').save();
    await editor.clickRow(/write-release-notes.*new/);
    await eventually(async () => assert.deepEqual(await tabs(), ['write-release-notes (proposed)', 'Evidence.md']));
    const texts = await editor.evaluate((vscode) =>
      vscode.workspace.textDocuments.map((document) => document.getText()),
    );
    assert.ok(texts.some((text) => /You \[L\d+\]: Put breaking changes first/.test(text)));
    await until('the badge', () => editor.page.locator('.activitybar [aria-label*="1 proposed skill"]').count());
    assert.deepEqual([model.requests.length, existsSync(file(RELEASE_NOTES.name))], [1, false]);
    await editor.screenshot('skills-proposal');
  });

  it("opens a turn from the proposal's evidence, or gives its words where the session is not found", async () => {
    const citation = await editor.evaluate(async (vscode) => {
      const document = vscode.workspace.textDocuments.find(({ uri }) => uri.path.endsWith('Evidence.md'));
      const links = await vscode.commands.executeCommand('vscode.executeLinkProvider', document.uri);
      const { target } = links.find(({ range }) => document.lineAt(range.start).text.includes('Put breaking'));
      return JSON.parse(decodeURIComponent(target.query))[0];
    });
    const opened = async (cited) => {
      await editor.execute('distill.showSource', cited);
      const text = await editor.activeText();
      await editor.execute('workbench.action.closeActiveEditor');
      return text;
    };
    const [cwd, { source }] = [editor.project, citation];
    await editor.page
      .locator('.detected-link', { hasText: `L${source.line}` })
      .first()
      .click({ modifiers: ['Control'] });
    await eventually(async () => assert.match(await editor.activeText(), /▶ L\d+ You\s+Put breaking changes first/));
    await editor.screenshot('skills-evidence');
    await editor.execute('workbench.action.closeActiveEditor');
    assert.match(await opened({ cwd, source }), /▶ L\d+ You\s+Put breaking changes first/);
    assert.match(await opened({ cwd, source: { ...source, session: 'gone' } }), /not found[^]*Put breaking changes/);
  });

  it('writes the skill on Accept, and closes the proposal', async () => {
    await editor.rowAction(RELEASE_NOTES.name, 'Accept');
    await editor.row(/write-release-notes.*project/);
    assert.match(readFileSync(file(RELEASE_NOTES.name), 'utf8'), /Put breaking changes first/);
    await eventually(async () => assert.deepEqual(await tabs(), []));
  });

  it('renames a skill, archives several at once, and undoes that', async () => {
    await editor.rowMenu(/^deploy/, 'Rename Skill');
    await editor.answer('new name', 'ship');
    for (const name of [/^ship/, /^write-release-notes/]) {
      await (await editor.row(name)).locator('.label-name').click({ modifiers: ['Control'] });
    }
    await editor.rowMenu(/^ship/, 'Archive Skill');
    await editor.row(/Archived\s*2/);
    await editor.begin('distill.skills.undo');
    await editor.pick('Archived');
    await editor.row(/^ship/);
    await eventually(() => assert.ok(existsSync(file('ship')) && existsSync(file(RELEASE_NOTES.name))));
  });

  it('makes a draft from the session, and accepts it with unsaved edits', async () => {
    const { name } = await editor.execute('distill.makeSkill', { transcript: transcript.path });
    await append('Mention the upgrade guide.\n');
    await editor.page.locator('.editor-actions [aria-label^="Accept Proposal"]').click();
    await eventually(() => assert.match(readFileSync(file(name), 'utf8'), /Mention the upgrade guide/));
  });

  it('can undo a saved edit of a skill', async () => {
    const before = readFileSync(file('ship'), 'utf8');
    await editor.execute('distill.skills.edit', { name: 'ship' });
    await append('One more step.\n');
    await editor.evaluate((vscode) => vscode.window.activeTextEditor.document.save());
    await eventually(() => assert.match(editor.distill(['skills', 'history']).stdout, /Edited ship/));
    await editor.execute('distill.skills.undo', {});
    assert.equal(readFileSync(file('ship'), 'utf8'), before);
  });

  it('pins, adopts and moves a skill, and undoes the move from its notification', async () => {
    const own = join(editor.home, '.agents/skills/ship/SKILL.md');
    await editor.rowMenu(/^ship/, 'Pin Skill');
    await editor.row(/^ship.*pinned/);
    await editor.palette('Distill: Adopt Skill');
    await editor.pick('ship');
    await eventually(() => assert.match(readFileSync(file('ship'), 'utf8'), /distilled-by: session-distiller/));
    await editor.rowMenu(/^ship/, 'Move Skill');
    await editor.row(/^ship.*user · pinned/);
    assert.deepEqual([existsSync(own), existsSync(file('ship'))], [true, false]);
    await editor.notification('Moved ship', 'Undo');
    await editor.row(/^ship.*project · pinned/);
    assert.deepEqual([existsSync(own), existsSync(file('ship'))], [false, true]);
  });

  it('merges one skill into another, and restores it from the archive', async () => {
    await editor.rowMenu(/^ship/, 'Merge Skills');
    await editor.pick(RELEASE_NOTES.name);
    await editor.notification(`Merged ship into ${RELEASE_NOTES.name}`);
    assert.match(readFileSync(file(RELEASE_NOTES.name), 'utf8'), /breaking changes first[^]*Steps of deploy/);
    await editor.expand(/Archived\s*1/);
    await editor.rowAction(/^ship.*archived/, 'Restore Skill');
    await eventually(() => assert.ok(existsSync(file('ship'))));
  });

  it('reflects again when asked, and a rejected proposal leaves no skill', async () => {
    reply = { ...RELEASE_NOTES, name: 'tag-version', description: 'Tags a version.', content: '1. Sign the tag.' };
    await editor.palette('Distill: Reflect on Session');
    await editor.notification('no new message since the last reflection', 'Reflect on All of It');
    await eventually(async () => assert.ok((await tabs()).includes('tag-version (proposed)')));
    await editor.page.locator('.editor-actions [aria-label^="Reject Proposal"]').first().click();
    await editor.notification('Rejected tag-version');
    assert.ok(!(await tabs()).includes('tag-version (proposed)') && !existsSync(file('tag-version')));
  });

  it("puts what a transcript from another folder gives in this window's inbox", async () => {
    const elsewhere = chat(sessionIn('/elsewhere/shop', 2).title('Tune caches'), 'Tune the caches.');
    await editor.execute('distill.openTranscript', { transcript: elsewhere.save(join(editor.folder, 'shop.jsonl')) });
    await editor.palette('Distill: Make Skill from Session');
    await editor.page.locator('.editor-actions [aria-label^="Accept Proposal"]').click();
    await eventually(() => assert.ok(existsSync(file('tune-caches'))));

    reply = { ...RELEASE_NOTES, name: 'purge-edge', description: 'Purges edge nodes.', content: '1. Drain each node.' };
    await editor.palette('Distill: Reflect on Session');
    await editor.row(/purge-edge.*new/);
  });

  it('shows every step of a routine, and keeps it in the inbox while the skill folder cannot be written', async () => {
    reply = { action: 'skip' };
    const releases = sessionIn(editor.project, 3);
    for (const round of [1, 2, 3]) {
      releases.human('Release it.').bash('rm -rf dist && npm run build').bash('npm test');
      releases.bash(`git tag v1.${round} && git push origin main`).reply('Released.');
    }
    await editor.execute('distill.reflect', { transcript: releases.save() });
    await editor.execute('workbench.action.closeAllEditors');
    await editor.clearNotifications();
    await editor.clickRow(/run-build-test.*new/);
    await eventually(async () =>
      assert.match(await editor.activeText(), /1\. `rm -rf dist`[^]*4\. `git tag …`\n5\. `git push/),
    );
    const folder = join(editor.project, '.agents/skills');
    renameSync(folder, `${folder}-aside`);
    editor.write(folder, '');
    await editor.page.locator('.editor-actions [aria-label^="Accept Proposal"]').first().click();
    await editor.notification(`Nothing changed, as this is not a folder: ${folder}`);
    await editor.execute('notifications.showList');
    await editor.screenshot('skills-unwritable');
    rmSync(folder);
    renameSync(`${folder}-aside`, folder);
    await editor.page.locator('.editor-actions [aria-label^="Accept Proposal"]').first().click();
    await eventually(() => assert.ok(existsSync(file('run-build-test'))));
  });
});
