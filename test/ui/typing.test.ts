import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf } from '../../src/store/project';
import { listSnapshots } from '../../src/store/snapshots';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { eventually, until, useEditor } from '../harness/editor';
import { fixture } from '../harness/sandbox';

describe("an agent's terminal", () => {
  const editor = useEditor();
  const sessions = {};
  const typedInto = (name) => readFileSync(join(editor.folder, name), 'utf8');
  const compact = (name) => editor.execute('distill.compact', { session: sessions[name].id });

  async function startAgent(name) {
    const typed = join(editor.folder, name);
    editor.write(`${name}.sh`, `SESSION=${name} TYPED='${typed}' node '${fixture('editor/terminal-agent.cjs')}'\n`);
    await editor.startInTerminal(`bash ${name}.sh`, { name });
    await until('the agent to start', () => existsSync(typed));
    sessions[name] = new ClaudeTranscript({ cwd: editor.project, id: name }).title(name).human(`Work on the ${name}.`);
    sessions[name].save();
    await editor.status(name);
  }

  it('gives commands a session of their own while no agent is at work', async () => {
    await editor.runInTerminal('bash missing.sh');
    await editor.status('Terminal');
    assert.match(editor.distill(['checkpoint', '--mode', 'comprehensive']).stdout, /missing\.sh/);
  });

  it('makes the session of the focused terminal the active one', async () => {
    await startAgent('parser');
    await startAgent('lexer');
    await editor.openTerminal('parser');
    await editor.status('Claude Code: parser');
  });

  it('types only after the turn has ended and the user has confirmed, and checks that the command ran', async () => {
    const sent = compact('lexer');
    await editor.notification('Waiting for Claude Code to end its turn');
    assert.equal(typedInto('lexer'), '');
    sessions.lexer.reply('Done.').save();
    await editor.dialog('input box is empty', 'Type It');
    await eventually(() => assert.equal(typedInto('lexer'), '\u001b[200~/compact\u001b[201~\r'));
    sessions.lexer.compact('The lexer is done.', 'manual').save();
    assert.equal(await sent, 'ran');
    assert.equal(typedInto('parser'), '');
  });

  it('types nothing when the user declines', async () => {
    sessions.parser.reply('Done.').save();
    const sent = compact('parser');
    await editor.dialog('input box is empty', 'Cancel');
    assert.equal(await sent, 'cancelled');
    assert.equal(typedInto('parser'), '');
  });

  it('takes a snapshot when the agent quits, keeps nothing of its screen, and then copies instead of typing', async () => {
    await editor.evaluate((vscode) =>
      vscode.window.terminals.find(({ name }) => name === 'parser').sendText('\u0004', false),
    );
    const snapshots = async () => JSON.stringify(await listSnapshots(projectOf(editor.project)));
    await eventually(async () => assert.match(await snapshots(), /Work on the parser/));
    assert.equal(await compact('parser'), 'copied');
    assert.equal(await editor.clipboard(), '/compact');
    const terminalSession = () =>
      editor.distill(['checkpoint', '--mode', 'comprehensive', '--session', 'terminal-']).stdout;
    await eventually(() => assert.match(terminalSession(), /parser\.sh/));
    assert.doesNotMatch(terminalSession(), /private screen/);
  });
});
