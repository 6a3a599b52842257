import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { prepareAgent } from '../harness/agents';
import { until, useEditor } from '../harness/editor';
import { git, makeRepository } from '../harness/git';
import { startScriptedModel } from '../harness/scripted-model';
import { profiles } from './profiles';

const RULE = 'Never edit anything under vendor/quartz.';

describe('Save Session in the real editor, with the real Claude Code in its terminal', () => {
  const { args, ready, summariser, compacted } = profiles.claude;
  let model;
  let agent;
  before(async () => {
    model = await startScriptedModel(({ last, tools }) => {
      if (summariser.test(last)) return { text: '<summary>Work on a parser.</summary>' };
      const input = { file_path: `${editor.project}/parser.ts`, content: 'export {};\n' };
      return tools.length > 0 && last.includes('Write a parser') && !last.includes('Go on')
        ? { tool: 'Write', input }
        : { text: 'Finished.' };
    });
  });
  after(() => model.close());
  const editor = useEditor({
    prepare({ home, project }) {
      makeRepository(project);
      agent = prepareAgent('claude', { home, project, url: model.url });
    },
    env: () => agent.env,
  });

  const shows = (pattern) =>
    until(`${pattern} in the terminal`, async () =>
      pattern.test((await editor.terminalText()).replaceAll('\u00a0', ' ')),
    );
  const type = (text) => editor.evaluate((vscode, text) => vscode.window.activeTerminal.sendText(text, false), text);
  async function say(text) {
    const earlier = model.requests.length;
    await type(`\u001b[200~${text}\u001b[201~`);
    return until('the request', async () => {
      await pause(1000);
      return model.requests.slice(earlier).find(({ tools }) => tools.length > 0) ?? (await type('\r'));
    });
  }

  it('commits the work and ends in a compaction, after which the agent has the rule', async () => {
    await editor.execute('distill.connect', { agent: 'claude' });
    await editor.startInTerminal(`'${agent.program}' ${args.join(' ')} Write`);
    await editor.execute('workbench.action.toggleMaximizedPanel');
    await shows(ready);
    await say(`Write a parser for the log format. ${RULE}`);
    await shows(/Finished/);
    await until('the session', () => editor.execute('distill.status', {}));

    await editor.begin('distill.saveSession');
    await editor.answer('An optional note', 'The lexer is next.');
    await editor.quickInput.getByRole('button', { name: 'OK' }).click();
    await editor.notification('ready to compact', 'Compact');
    await editor.dialog('input box', 'Type It');
    await shows(compacted);
    assert.equal(git(editor.project, 'status', '--porcelain'), '');
    assert.equal(git(editor.project, 'ls-files', 'parser.ts'), 'parser.ts');

    const [, restored] = (await say('Go on.')).text.split('Session Distiller restored');
    assert.ok(restored.includes(RULE) && restored.includes('The lexer is next.'));
    await editor.screenshot('save-and-compact');
  });
});
