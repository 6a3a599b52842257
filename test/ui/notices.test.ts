import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { eventually, until, useEditor } from '../harness/editor';

const KEPT = 'Never touch the migrations folder.';
const DROPPED = 'Always answer in French.';
const LINK = '[cart](command:distill.wrapUp)';
const SUMMARY = `The user asked to fix the cart total.\n${KEPT}`;

describe('what the editor shows a new user', () => {
  const editor = useEditor({
    settings: {
      'distill.agents.paths': { claude: '/bin/false' },
      'distill.skills.enabled': false,
      'distill.save.sync': 'none',
    },
  });
  const notices = async () => (await editor.notifications()).filter((words) => words.includes('of your rules'));
  const verdicts = () => editor.logLines().filter((line) => line.includes('No notice of dropped rules'));
  const settings = (): Promise<unknown[]> =>
    editor.evaluate((vscode) =>
      ['audit', 'resume'].map((name) => vscode.workspace.getConfiguration('distill').get(`${name}.notify`)),
    );

  async function started(id, rules = `${KEPT} ${DROPPED}`) {
    const session = new ClaudeTranscript({ cwd: editor.project, id }).title(id);
    session.human(`Fix the cart total. ${rules}`).reply('Fixed.').save();
    await editor.execute('distill.pinSession', { transcript: session.path });
    await editor.status(id);
    return session;
  }

  async function isSilent(session, reason) {
    session.compact(SUMMARY).save();
    await eventually(() => assert.match(verdicts().join('\n'), new RegExp(`${session.id}: .*${reason}`)));
    assert.deepEqual(await notices(), []);
  }

  it("opens the tour in a tab that does not bear another walkthrough's name", async () => {
    const tabs = () =>
      editor.evaluate((vscode) => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label)));
    await editor.execute('distill.takeTour');
    await editor.page.getByText('Brief a subagent').first().waitFor();
    await editor.screenshot('tour');
    await eventually(async () => assert.match((await tabs()).join(), /^(?:Welcome|Walkthrough: Session Distiller)$/));
    await editor.execute('workbench.action.closeAllEditors');
  });

  it("offers a model and memory pointers though nobody closes the save's notification, or theirs", async () => {
    const session = await started('saved');
    await editor.begin('distill.saveSession', { transcript: session.path, ask: true });
    await editor.notification('ready to compact');
    await editor.notification('own agent review');
    await editor.notification('project memory');
    await editor.execute('notifications.showList');
    await editor.screenshot('offers-left-open');
    await editor.notification('project memory', 'Allow');
    await until('the pointer', () => existsSync(join(session.path, '../memory/project_project.md')));
    await editor.notification('ready to compact', 'Compact and Resume');
    await eventually(async () => assert.equal(await editor.clipboard(), '/compact'));
    await isSilent(session, 'seen to');
    await editor.clearNotifications();
    await editor.execute('workbench.action.closeAllEditors');
  });

  it('says once that a compaction dropped a rule, and sends it at one click', async () => {
    const session = await started('cart');
    session.title(LINK).compact(SUMMARY).save();
    const words = await editor.notification('of your rules');
    assert.equal(
      words.replaceAll('\u200b', ''),
      `Claude Code compacted “${LINK}”, and its summary leaves out 1 of your rules: “${DROPPED}”`,
    );
    await editor.execute('notifications.showList');
    await editor.screenshot('dropped-rule');
    await editor.notification('of your rules', 'Send the Rest');
    await until('the rule in the clipboard', async () => (await editor.clipboard()).includes('in French'));
    session.human('Go on.').reply('Done.').save();
    await isSilent(await started('kept', KEPT), 'none was dropped');
  });

  it('waits for a summary that is written after its compaction', async () => {
    const session = await started('late');
    session.row({ parentUuid: null, logicalParentUuid: session.leaf, type: 'system', subtype: 'compact_boundary' });
    session.save();
    await eventually(() => assert.match(verdicts().join('\n'), /late: .*cannot be read/));
    session.user(SUMMARY, { isCompactSummary: true }).human('Go on.').reply('Done.').save();
    await editor.notification('“late”', 'Show Audit');
    await eventually(async () => assert.match(await editor.activeText(), /\*\*dropped\*\*: Always answer/));
  });

  it("leaves a connected agent to its hooks, and is silent after Don't Show Again", async () => {
    await editor.execute('distill.connect', { agent: 'claude' });
    await isSilent(await started('connected'), 'is connected');
    await editor.execute('distill.disconnect', { agent: 'claude' });
    (await started('last')).compact(SUMMARY).save();
    await editor.notification('“last”', "Don't Show Again");
    await eventually(async () => assert.deepEqual(await settings(), [false, true]));
    await isSilent(await started('silenced'), 'turned off');
    await editor.configure('distill.audit.notify', true);
    (await started('again')).compact(SUMMARY).save();
    await editor.notification('“again”', 'Show Audit');
  });

  it("makes settings of the Don't Show Again that 0.5.0 stored, once", async () => {
    // In a browser an extension's global state is in IndexedDB, which the workbench writes over while it runs.
    await editor.page.goto(new URL('/healthz', editor.page.url()).href);
    await editor.page.evaluate(
      (state) =>
        new Promise((resolve) => {
          const opening = indexedDB.open('vscode-web-state-db-global');
          opening.addEventListener('success', () => {
            const writing = opening.result.transaction('ItemTable', 'readwrite');
            writing.objectStore('ItemTable').put(state, 'session-distiller.session-distiller');
            writing.addEventListener('complete', resolve);
          });
        }),
      JSON.stringify({ 'audit.noticeSilenced': true, 'blocks.resumeOfferSilenced': true }),
    );
    await editor.reload();
    await eventually(async () => assert.deepEqual(await settings(), [false, false]));
    await isSilent(await started('upgraded'), 'turned off');
    await editor.configure('distill.audit.notify', true);
    (await started('undone')).compact(SUMMARY).save();
    await editor.notification('“undone”');
  });
});
