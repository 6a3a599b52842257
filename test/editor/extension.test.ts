import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { projectOf } from '../../src/store/project';
import { loadSettings } from '../../src/store/settings';
import { listSnapshots } from '../../src/store/snapshots';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { CodexTranscript } from '../harness/codex-transcript';
import { configure, eventually, execute, home, project, until, write } from '../harness/editor/host';

describe('the extension', () => {
  const session = new ClaudeTranscript({ cwd: project });
  const texts = (rules) => rules.map(({ text }) => text);
  const snapshotsHolding = async (words) =>
    (await listSnapshots(projectOf(project))).filter((snapshot) => JSON.stringify(snapshot).includes(words));

  it('has every command that it declares', async () => {
    const { commands } = vscode.extensions.getExtension('session-distiller.session-distiller').packageJSON.contributes;
    await eventually(async () => {
      const registered = await vscode.commands.getCommands();
      assert.deepEqual(
        commands.map(({ command }) => command).filter((id) => !registered.includes(id)),
        [],
      );
    });
  });

  it('names the cause when there is no session, no file or no transcript', async () => {
    await assert.rejects(execute('distill.forSubagent', {}), /no session in this window/);
    await assert.rejects(execute('distill.forSubagent', { transcript: 'missing.jsonl' }), /missing\.jsonl/);
    await assert.rejects(
      execute('distill.forSubagent', { transcript: write('notes.txt', 'Shopping\n') }),
      /notes\.txt/,
    );
  });

  it('mirrors a setting to where the command line reads it, and the default for a bad one', async () => {
    await configure('distill.context.warnAt', 150);
    await configure('distill.git.gate', 'make check');
    await until('the mirror', async () => (await loadSettings(projectOf(project)))['git.gate'] === 'make check');
    const settings = await loadSettings(projectOf(project));
    assert.deepEqual([settings.trusted, settings['context.warnAt']], [true, 75]);
    await configure('distill.context.warnAt', undefined);
  });

  it('returns a checkpoint to a caller, and leaves the clipboard and the editors alone', async () => {
    await vscode.env.clipboard.writeText('untouched');
    session.human('Fix the parser. Never edit generated files.').edit('src/parser.ts').reply('Fixed.').save();
    const text = await execute('distill.forSubagent', { task: 'Add a parser test', mode: 'comprehensive' });
    assert.match(text, /^## Context Checkpoint[^]*Never edit generated files[^]*Add a parser test/);
    assert.equal(await vscode.env.clipboard.readText(), 'untouched');
    assert.equal(vscode.workspace.textDocuments.filter(({ isUntitled }) => isUntitled).length, 0);
    await assert.rejects(execute('distill.forSubagent', { mode: 'huge' }), /huge/);
  });

  it('adds, rewords and drops a rule', async () => {
    const added = (await execute('distill.addRule', { text: 'Use tabs.' })).find(({ text }) => text === 'Use tabs.');
    const reworded = await execute('distill.rewordRule', { id: added.id, text: 'Use spaces.' });
    assert.deepEqual(
      texts(reworded).filter((text) => text.startsWith('Use')),
      ['Use spaces.'],
    );
    const left = await execute('distill.dropRule', { id: reworded.find(({ text }) => text === 'Use spaces.').id });
    assert.deepEqual(texts(left), ['Never edit generated files.']);
  });

  it("lets the user's compaction point override the agent's", async () => {
    await configure('distill.context.compactsAt', 40_000);
    await eventually(async () => assert.equal((await execute('distill.status')).percent, 50));
    await configure('distill.context.compactsAt', undefined);
  });

  it('takes a snapshot when the warning level is crossed', async () => {
    session.human('Rename the lexer.').reply('Renamed.', 140_000).save();
    await until('the snapshot', async () => (await snapshotsHolding('Rename the lexer')).length === 1);
  });

  it("takes a snapshot when the session's process has gone", async () => {
    const record = write(
      join(home, '.claude/sessions/1.json'),
      JSON.stringify({ pid: process.pid, sessionId: session.id }),
    );
    session.human('Document the lexer.').reply('Documented.').save();
    await execute('distill.status');
    rmSync(record);
    await execute('distill.status');
    await until('the snapshot', async () => (await snapshotsHolding('Document the lexer')).length === 1);
  });

  it('makes the session last prompted the active one, unless another is pinned', async () => {
    const active = async () => (await execute('distill.status')).agent;
    new CodexTranscript({ cwd: join(project, 'web') }).human('Style the page.').save();
    assert.equal(await active(), 'codex');
    await execute('distill.pinSession', { session: 'thread-1' });
    session.human('Now the printer.').save();
    assert.equal(await active(), 'codex');
    await execute('distill.unpinSession');
    assert.equal(await active(), 'claude');
  });

  it('opens a transcript file from anywhere, and follows it', async () => {
    const foreign = new ClaudeTranscript({ cwd: '/elsewhere', id: 'foreign' }).human('Port it.');
    await execute('distill.openTranscript', { transcript: foreign.save(join(home, 'downloads/foreign.jsonl')) });
    foreign.reply('Ported.', 30_000).save();
    const { session: id, context } = await execute('distill.status');
    assert.deepEqual([id, context.used], ['foreign', 30_000]);
  });
});
