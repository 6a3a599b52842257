import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { eventually, until, useEditor } from '../harness/editor';

describe('the packaged extension, in a clean editor', () => {
  const editor = useEditor({ vsix: true });
  const checkpoint = () => editor.execute('distill.forSubagent', { mode: 'comprehensive' });
  const warnings = async () => (await editor.notifications()).filter((words) => words.includes('of the way there'));
  const hasClass = async (name) => (await editor.statusItem.getAttribute('class')).includes(name);
  const openSourceOf = (words) =>
    editor.evaluate(async (vscode, words) => {
      const document = vscode.workspace.textDocuments.find(({ isUntitled }) => isUntitled);
      const links = await vscode.commands.executeCommand('vscode.executeLinkProvider', document.uri);
      const { target } = links.find(({ range }) => document.lineAt(range.start).text.includes(words));
      await vscode.commands.executeCommand(target.path, ...JSON.parse(decodeURIComponent(target.query)));
      return vscode.workspace.textDocuments.findLast(({ uri }) => uri.scheme === 'distill').getText();
    }, words);
  const buttons = () =>
    editor.page.locator('.part.sidebar .welcome-view-content .monaco-button:visible').allInnerTexts();
  let session;

  it('says what to do while there is no session', async () => {
    await editor.showView('distill.sessions');
    await editor.page.getByText('No agent has worked in this folder yet. Prompt').waitFor();
    assert.match(await editor.status('Distill'), /^\s*Distill\s*$/);
    await editor.page.getByText('No skills yet').waitFor();
    assert.deepEqual(await buttons(), ['Open a Transcript File']);
  });

  it('notices a session, and warns once as it nears its compaction', async () => {
    session = new ClaudeTranscript({ cwd: editor.project }).title('Invoice totals');
    session
      .human('Fix the invoice totals. Never round before summing.')
      .edit('src/total.js')
      .reply('Fixed.', 50_000)
      .save();
    await editor.status(/Claude Code: Invoice totals 29%/);
    await editor.row(/^\s*29% · Invoice totals/);
    await eventually(async () => assert.deepEqual(await buttons(), ['Save Session', 'Make Skill from Session']));
    assert.deepEqual(await warnings(), []);

    session.human('Now add the tax column.').reply('Added.', 130_000).save();
    await editor.status('77%');
    await until('the warning colour', () => hasClass('warning-kind'));
    assert.match(await editor.notification('nearing a compaction'), /Invoice totals.* 77%/);
    await editor.execute('notifications.showList');
    const highlighted = editor.page.locator('.notifications-center .monaco-button:not(.secondary)');
    assert.equal(await highlighted.first().innerText(), 'Save Session');
    await editor.execute('notifications.hideList');
    session.human('Make the tests pass.').say('Looking.');
    session.used = 135_000;
    session.say('Still looking.').save();
    await editor.status('80%');
    const shown = await warnings();
    assert.equal(shown.length, 1, `The warnings were ${JSON.stringify(shown)}.`);
    assert.match(
      await editor.statusItem.getAttribute('aria-label'),
      /Warning\..*135,000 tokens in use.*80% of 167,000/s,
    );
  });

  it("puts the rule and a terminal's failure, without its secret, on the clipboard", async () => {
    const secret = `ghp_${'aB3dE6'.repeat(6)}`;
    editor.write('check.sh', `read line\necho "Error: total is off by one cent for ${secret}"\nread line\nexit 3\n`);
    // The script ends only once its output is on the screen, since the editor can lose that of an instant command.
    await editor.startInTerminal('bash check.sh', { input: '' });
    await until('the output', async () => (await editor.terminalText()).includes('one cent'));
    await editor.evaluate((vscode) => vscode.window.activeTerminal.sendText(''));
    await editor.row('bash check.sh');

    await editor.palette('Distill: Distill for Subagent');
    await editor.pick('Make the tests pass');
    await editor.pick('comprehensive');
    await eventually(async () => assert.match(await editor.clipboard(), /Never round before summing/));
    const copied = await editor.clipboard();
    assert.match(copied, /bash check\.sh.*off by one cent/);
    const stored = readdirSync(join(editor.home, '.distill'), { recursive: true }).filter((name) =>
      name.endsWith('.jsonl'),
    );
    const exits = [copied, ...stored.map((name) => readFileSync(join(editor.home, '.distill', name), 'utf8'))];
    assert.ok(stored.length > 0 && exits.every((text) => !text.includes(secret)));
    await eventually(async () => assert.equal(await editor.activeText(), copied));
    await editor.page
      .locator('.codelens-decoration')
      .getByText(/\d+ tokens from 135,000/)
      .waitFor();
  });

  it("opens a source's turn from the checkpoint", async () => {
    assert.match(await openSourceOf('Never round'), /Fix the invoice totals\. Never round before summing\./);
  });

  it('records no command once terminal watching is off', async () => {
    await editor.configure('distill.terminal.watch', false);
    await editor.runInTerminal('ls unwatched');
    await editor.configure('distill.terminal.watch', true);
    await editor.runInTerminal('bash missing.sh');
    await eventually(async () => assert.match(await checkpoint(), /missing\.sh/));
    assert.doesNotMatch(editor.distill(['checkpoint', '--mode', 'comprehensive']).stdout, /unwatched/);
  });

  it('rewords and drops a rule in the Sessions view, and follows the command line', async () => {
    await editor.rowAction('Never round before summing', 'Reword Rule');
    await editor.answer('The rule', 'Round only the final total.');
    await editor.rowAction('Round only the final total', 'Drop Rule');
    await editor.notification('Dropped the rule', 'Undo');
    await eventually(async () => assert.match(await checkpoint(), /Round only the final total/));
    assert.equal(editor.distill(['rules', 'add', 'Show amounts in euros.']).status, 0);
    await editor.row('Show amounts in euros');
  });

  it('suggests a checkpoint after a commit, turns urgent, and falls after a compaction', async () => {
    session.commit('abc1234', 'Add the tax column').reply('Committed.', 155_000).save();
    await editor.status(/92%\s+Checkpoint\?/);
    await until('the urgent colour', () => hasClass('error-kind'));
    await editor.notification('about to compact', "Don't Show Again");
    await until('the setting', () =>
      editor.evaluate((vscode) => !vscode.workspace.getConfiguration().get('distill.context.notify')),
    );
    session.compact('The totals were fixed.', 'manual').say('Going on.').save();
    await editor.status(' 11%');
    await until('the plain colour', async () => !(await hasClass('error-kind')));
  });

  it('lists the actions on a click', async () => {
    await editor.statusItem.click();
    await eventually(async () => assert.match((await editor.picks()).join(), /Distill for Subagent[^]*Switch Session/));
    await editor.execute('workbench.action.closeQuickOpen');
  });

  it('takes its keys while a terminal, where agents run, has the focus', async () => {
    await editor.page.locator('.terminal-wrapper.active .xterm').click();
    await editor.page.keyboard.press('ControlOrMeta+Alt+Shift+A');
    await eventually(async () => assert.match((await editor.picks()).join(), /Distill for Subagent/));
    await editor.execute('workbench.action.closeQuickOpen');
  });

  it('asks which session was meant when a redraw has lost the clicked row', async () => {
    new ClaudeTranscript({ cwd: editor.project, id: 'other' }).title('Receipts').human('Print receipts.').save();
    await editor.status('Receipts');
    await editor.evaluate((vscode) => void vscode.commands.executeCommand('distill.addRule', undefined));
    await editor.pick('Invoice totals');
    await editor.answer('The rule', 'Keep the totals signed.');
    const checkpointOf = (id) => editor.execute('distill.forSubagent', { session: id, mode: 'comprehensive' });
    await eventually(async () => assert.match(await checkpointOf(session.id), /Keep the totals signed/));
    assert.doesNotMatch(await checkpointOf('other'), /Keep the totals signed/);
  });

  it('answers a source link from the words that it kept, once the transcript is deleted', async () => {
    rmSync(session.path);
    assert.match(await openSourceOf('Never round'), /no longer holds line \d+[^]*Never round before summing/);
  });

  it('shows what looks like an icon, a command link or a terminal escape as text', async () => {
    const [title, hostile] = ['$(bug) [a](command:b)', '$(bug) \u001b[31m[a](command:b)'];
    const asSeen = async (locator) => {
      assert.equal(await locator.locator('.codicon-bug, a[data-href^="command:b"], a[href^="command:b"]').count(), 0);
      return (await locator.innerText()).replaceAll('\u200b', '');
    };
    await editor.clearNotifications();
    await editor.configure('distill.context.notify', true);
    new ClaudeTranscript({ cwd: editor.project, id: 'odd' })
      .title(hostile)
      .human(`# ${hostile} is a name.`)
      .reply('Yes.', 130_000)
      .save();
    await editor.status('(bug)');
    assert.ok((await asSeen(editor.statusItem)).includes(title));
    assert.ok((await editor.notification('nearing a compaction')).replaceAll('\u200b', '').includes(title));
    const row = await editor.row(/77%.*\(bug\)/);
    assert.ok((await asSeen(row)).includes(title));
    for (const target of [editor.statusItem, row]) {
      const hover = editor.page.locator('.monaco-hover:visible').filter({ hasText: '(command:b)' });
      await eventually(async () => {
        await editor.page.mouse.move(700, 700);
        await hover.waitFor({ state: 'hidden' });
        await target.hover();
        await hover.waitFor({ timeout: 10_000 });
        assert.ok((await asSeen(hover)).includes(title));
      });
    }
    await editor.begin('distill.pinSession');
    await eventually(async () => assert.ok((await asSeen(editor.quickInput)).includes(title)));
    await editor.execute('workbench.action.closeQuickOpen');
  });

  it('asks for a folder in an empty window', async () => {
    await editor.page.goto(new URL('/?ew=true', editor.page.url()).href);
    await editor.status('Distill');
    await editor.page.locator('.activitybar [aria-label^="Session Distiller"]').first().click();
    await eventually(async () => assert.deepEqual(await buttons(), ['Open Folder', 'Open a Transcript File']));
    await editor.page.keyboard.press('F1');
    await editor.page.keyboard.type('Distill: Doctor');
    await editor.pick('Distill: Doctor');
    const report = editor.page.locator('.editor-instance .view-lines');
    await eventually(async () => assert.match(await report.innerText(), /Open.a.folder.to.have.its.sessions.checked/));
    assert.doesNotMatch(await report.innerText(), /this.(?:project|folder)/);
    await editor.screenshot('doctor-empty-window');
    await editor.reload();
  });

  it('leaves no hook that fails or speaks once it is uninstalled', async () => {
    const { connection } = await editor.execute('distill.connect', { agent: 'claude' });
    await editor.page.goto('about:blank');
    await editor.uninstall();
    const commands = Object.values(JSON.parse(readFileSync(connection.file, 'utf8')).hooks)
      .flat()
      .flatMap(({ hooks }) => hooks.map(({ command }) => command));
    assert.ok(commands.length > 0);
    for (const command of new Set(commands)) {
      const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { input: '{}', encoding: 'utf8' });
      assert.deepEqual([status, stdout, stderr], [0, '', '']);
    }
    assert.match(
      spawnSync(join(editor.home, '.distill/bin/distill'), { encoding: 'utf8' }).stderr,
      /no longer installed/,
    );
  });
});
