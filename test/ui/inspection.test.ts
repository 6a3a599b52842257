import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { eventually, until, useEditor } from '../harness/editor';
import { eventsOf, only } from '../harness/events';
import { addRemote, git, makeRepository } from '../harness/git';
import { fixture } from '../harness/sandbox';

const KEPT = 'Never touch the migrations folder.';
const DROPPED = 'Always answer in French.';

describe('the audit, doctor, @distill and a database, in the editor', () => {
  let remote;
  const editor = useEditor({
    extensions: [fixture('models/provider')],
    settings: { 'chat.disableAIFeatures': false },
    prepare({ project, write }) {
      remote = addRemote(makeRepository(project));
      write('cart.js', 'export const total = 41;\n');
      new ClaudeTranscript({ cwd: project })
        .human(`Fix the cart total. ${KEPT} ${DROPPED}`)
        .create('cart.js')
        .compact(`The user asked to fix the cart total.\n${KEPT}\nWrote cart.js.`)
        .reply('The total is fixed.')
        .save();
    },
  });
  const say = (query) =>
    editor.begin('workbench.action.chat.open', { query, mode: 'ask', modelSelector: { vendor: 'scripted' } });
  const answered = (pattern) =>
    eventually(async () =>
      assert.match(
        await editor.page.locator('.interactive-response:not(.chat-response-loading)').last().innerText(),
        pattern,
      ),
    );

  it('shows the audit under its session, and one click sends the rest', async () => {
    await editor.showView('distill.sessions');
    await editor.expand('Compaction audit');
    await editor.row(`dropped: ${DROPPED}`);
    await editor.row(`kept: ${KEPT}`);
    await editor.screenshot('audit');
    await editor.rowAction('Compaction audit', 'Send What the Compaction Dropped');
    await until('the rest in the clipboard', async () => (await editor.clipboard()).includes(DROPPED));
    assert.ok(!(await editor.clipboard()).includes(KEPT));
    await editor.clearNotifications();
  });

  it("leads from the audit's report to a dropped rule's turn, and to sending the rest", async () => {
    await editor.evaluate((vscode) => vscode.env.clipboard.writeText(''));
    await editor.palette('Distill: Audit the Last Compaction');
    await editor.page.locator('.codelens-decoration').getByText('Send What the Compaction Dropped').click();
    await until('the rest in the clipboard', async () => (await editor.clipboard()).includes(DROPPED));
    await editor.page
      .locator('.view-line', { hasText: 'French' })
      .locator('.detected-link')
      .first()
      .click({ modifiers: ['ControlOrMeta'] });
    await eventually(async () => assert.match(await editor.activeText(), /▶ L1 You\n +Fix the cart total/));
    await editor.execute('workbench.action.closeAllEditors');
    await editor.clearNotifications();
  });

  it("opens doctor's report", async () => {
    await editor.palette('Distill: Doctor');
    await eventually(async () => assert.match(await editor.activeText(), /Claude Code\n[^]*1 session in this project/));
    await editor.screenshot('doctor');
  });

  it('answers /subagent with a checkpoint', async () => {
    await say('@distill /subagent Add a tax line');
    await answered(/Context Checkpoint[^]*Always answer in French[^]*Add a tax line[^]*Hand Over/);
    await editor.screenshot('chat');
  });

  it('saves the block on /save, and leaves git alone when the preview is declined', async () => {
    await say('@distill /save Next, add the tax line');
    await until('the preview', async () => (await editor.picks()).some((row) => row.includes('cart.js')));
    await editor.execute('workbench.action.closeQuickOpen');
    await answered(/compact-resume-/);
    assert.match(git(editor.project, 'status', '--short'), /cart\.js/);
  });

  it('pushes on /wrapup only once the preview is accepted', async () => {
    await say('@distill /wrapup');
    await until('the preview', async () => (await editor.picks()).some((row) => row.includes('cart.js')));
    assert.doesNotMatch(git(remote, 'ls-tree', '--name-only', 'main'), /cart\.js/);
    await until('its ticks', () => editor.quickInput.locator('.monaco-list-row [aria-checked=true]').count());
    await editor.quickInput.getByRole('button', { name: 'OK' }).click();
    await answered(/safe to clear/i);
    assert.match(git(remote, 'ls-tree', '--name-only', 'main'), /cart\.js/);
  });

  it('names a missing block on /resume, and shows one that exists', async () => {
    await say('@distill /resume nothing-like-it');
    await answered(/There is no resume block "nothing-like-it"/);
    await say('@distill /resume');
    await answered(/Session State/);
  });

  it('reads the chat that the editor stored, and takes none of this for a prompt', async () => {
    const storage = join(editor.userData, 'User/workspaceStorage');
    await eventually(async () => {
      const chats = readdirSync(storage, { recursive: true }).filter((name) => /chatSessions.+\.jsonl$/.test(name));
      const events = (await Promise.all(chats.map((name) => eventsOf(join(storage, name))))).flatMap(
        (chat) => chat.events,
      );
      assert.match(only(events, 'injected', 'text').join(), /Always answer in French/);
      assert.deepEqual([...only(events, 'human', 'text'), ...only(events, 'reply', 'text')], []);
    });
  });

  it("finds and follows a session in opencode's database", async () => {
    const path = editor.write(join(editor.home, '.local/share/opencode/opencode.db'), '');
    const run = (sql) =>
      editor.evaluate(
        (_vscode, path, sql) => {
          const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path);
          database.exec(`PRAGMA busy_timeout = 60000; ${sql}`);
          database.close();
        },
        path,
        sql,
      );
    const prompt = (number, session, text) => `
      INSERT INTO message VALUES ('m${number}', '${session}', ${number}, ${number}, '{"role":"user"}');
      INSERT INTO part VALUES ('p${number}', 'm${number}', '${session}', ${number}, '{"type":"text","text":"${text}"}');`;
    await run(`BEGIN;
      CREATE TABLE session (id, parent_id, directory, title, version, revert, time_updated);
      CREATE TABLE message (id, session_id, time_created, time_updated, data);
      CREATE TABLE part (id, message_id, session_id, time_updated, data);
      INSERT INTO session VALUES ('ses_one', NULL, '${editor.project}', 'Tax', '1.19.5', NULL, ${Date.now()});
      INSERT INTO session VALUES ('ses_child', 'ses_one', '${editor.project}', 'Child', '1.19.5', NULL, ${Date.now()});
      ${prompt(1, 'ses_one', 'Add the tax. Never use floats.')} ${prompt(2, 'ses_child', 'Never use tabs.')} COMMIT;`);
    const checkpoint = () => editor.execute('distill.forSubagent', { session: 'ses_one' });
    assert.match(await checkpoint(), /Never use floats/);
    await run(prompt(3, 'ses_one', 'Always round down.'));
    assert.match(await checkpoint(), /Always round down/);
    const tool = (number, session, tool, state) => `
      INSERT INTO message VALUES ('m${number}', '${session}', ${number}, ${number}, '{"role":"assistant","time":{"created":${number}}}');
      INSERT INTO part VALUES ('p${number}', 'm${number}', '${session}', ${number},
        '${JSON.stringify({ type: 'tool', tool, state: { status: 'completed', ...state } })}');`;
    await run(`${tool(5, 'ses_child', 'edit', { input: { filePath: 'tax.ts' } })}
      ${tool(4, 'ses_one', 'task', { metadata: { sessionId: 'ses_child' }, time: { start: 4, end: 6 } })}`);
    assert.match(await checkpoint(), /tax\.ts/);
    assert.doesNotMatch(await checkpoint(), /tabs/);
  });
});
