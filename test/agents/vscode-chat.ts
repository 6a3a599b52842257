// Run by name, with an editor that has Copilot Chat built in; docs/agents.md gives the command.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until, useEditor } from '../harness/editor';
import { fixture } from '../harness/sandbox';
import { startScriptedModel } from '../harness/scripted-model';
import { recordHooks } from './record';

const RULE = 'Never edit anything under vendor/quartz.';

describe('The real VS Code Chat', () => {
  let model;
  let filler;
  let summary = 'Work on a parser.';
  before(async () => {
    model = await startScriptedModel(({ text }) => {
      if (text.includes('<summary>') && !text.includes('Go on')) return { text: `<summary>${summary}</summary>` };
      return { text: filler ?? 'Finished.' };
    });
  });
  after(() => model.close());
  const editor = useEditor({
    extensions: [fixture('hooks/chat-model')],
    env: () => ({ SCRIPTED_URL: model.url }),
    prepare({ write, userData, distill }) {
      write(join(userData, 'User/chatLanguageModels.json'), '[{ "name": "Scripted", "vendor": "scripted" }]');
      for (const agent of ['vscode', 'copilot']) distill(['connect', agent, '--yes']);
    },
  });

  const chat = (query) =>
    editor.execute('workbench.action.chat.open', {
      query,
      mode: 'agent',
      modelSelector: { vendor: 'scripted' },
      blockOnResponse: true,
    });
  async function say(query) {
    const earlier = model.requests.length;
    await chat(query);
    return until('the request', () => model.requests.slice(earlier).find(({ tools }) => tools.length > 0)?.text);
  }
  const isStored = (words) =>
    readdirSync(editor.userData, { recursive: true })
      .filter((name) => /chatSessions.*\.jsonl$/.test(name))
      .some((name) => readFileSync(join(editor.userData, name), 'utf8').includes(words));

  it('gets the rule back after a manual compaction, and in a new chat from the resume sentence', async () => {
    // This turns the built-in chat agent on without a sign-in.
    await editor.execute('workbench.action.chat.manage');
    await until('the chat agent', () =>
      editor.evaluate((vscode) => vscode.extensions.getExtension('GitHub.copilot-chat')?.isActive),
    );
    const saveRecording = process.env.RECORD_HOOKS && recordHooks(editor, 'vscode-compaction');

    await say(`Write a parser for the log format. ${RULE}`);
    await say('Add a test for the parser.');
    await chat('/compact');
    await until('the editor to store the chat', () => isStored('Work on a parser.'));
    const [own, restored] = (await say('Go on.')).split('Session Distiller restored');
    assert.deepEqual([own.includes(RULE), restored?.includes(RULE)], [false, true]);
    if (saveRecording) saveRecording();
    assert.equal((await say('Go on again.')).split('Session Distiller restored').length, 2);

    const token = /distill-resume:\w+/.exec(JSON.stringify(await editor.execute('distill.wrapUp', { yes: true })))[0];
    await editor.execute('workbench.action.chat.newChat');
    assert.ok((await say(`Go on from ${token} now.`)).includes(RULE));
  });

  it('gets the rule back with the first prompt after an automatic compaction is stored', async () => {
    summary = 'Work on a lexer.';
    await editor.execute('workbench.action.chat.newChat');
    await say(`Write a lexer for the log format. ${RULE}`);
    // Three such answers are more than the model's 100,000 tokens.
    filler = 'The lexer reads one more token here.\n\n'.repeat(3800);
    for (const part of [1, 2, 3]) await say(`Explain part ${part} of it.`);
    filler = undefined;
    await say('Add a test for the lexer.');
    await until('the editor to store the chat', () => isStored(summary));
    const [own, restored] = (await say('Go on.')).split('Session Distiller restored');
    assert.deepEqual([own.includes(RULE), restored?.includes(RULE)], [false, true]);
  });

  it('loses the rule without the connection', async () => {
    summary = 'Work on a printer.';
    for (const agent of ['vscode', 'copilot']) assert.equal(editor.distill(['disconnect', agent]).status, 0);
    await editor.execute('workbench.action.chat.newChat');
    await say(`Write a printer for the log format. ${RULE}`);
    await say('Add a test for the printer.');
    await chat('/compact');
    await until('the editor to store the chat', () => isStored(summary));
    assert.ok(!(await say('Go on.')).includes(RULE));
  });
});
