import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';

const RULE = 'Never edit the generated client.';

describe('distill checkpoint, show and rules', () => {
  const sandbox = useSandbox();
  const session = () =>
    new ClaudeTranscript({ cwd: sandbox.project })
      .human('Fix the CSV export of invoices.')
      .queued(RULE)
      .edit('src/export.ts')
      .bash('npm test', 'Error: expected 3 rows', 1);
  const printed = (...args) => {
    const { status, stdout, stderr } = sandbox.distill(args);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  const rules = (...args) => JSON.parse(printed('rules', ...args, '--json')).rules;
  const refuses = (args, code, cause) => {
    const { status, stdout, stderr } = sandbox.distill(args);
    assert.deepEqual([status, stdout], [code, ''], stderr);
    assert.match(stderr, /^distill: .+\n$/);
    assert.match(stderr, cause);
  };

  it("prints this folder's checkpoint, the same from the cache and as JSON, and leaves the transcript alone", () => {
    const transcript = session();
    transcript.save();
    const text = printed('checkpoint');
    assert.match(text, /^## Context Checkpoint\n/);
    for (const part of [RULE, 'export.ts', 'expected 3 rows']) assert.ok(text.includes(part), text);
    const json = JSON.parse(printed('checkpoint', '--json'));
    assert.deepEqual([json.text, json.mode, json.session], [text, 'focused', transcript.id]);
    assert.equal(readFileSync(transcript.path, 'utf8'), transcript.text());
  });

  it('follows --mode, --task and --budget', () => {
    session().save();
    const options = ['--mode', 'minimal', '--task', 'Write the changelog.', '--budget', '60'];
    const { text, mode, tokens } = JSON.parse(printed('checkpoint', ...options, '--json'));
    assert.ok(mode === 'minimal' && tokens <= 60 && Buffer.byteLength(text) <= 240, text);
    assert.ok(text.includes('Write the changelog.'), text);
  });

  it('gives the same checkpoint with CRLF, a BOM, no final newline or a half-written last line', () => {
    const clean = session().text();
    const variants = [clean, clean.replaceAll('\n', '\r\n'), `\uFEFF${clean}`, clean.trimEnd(), `${clean}{"type":"us`];
    const texts = variants.map((text, n) => printed('checkpoint', '--transcript', sandbox.write(`${n}.jsonl`, text)));
    assert.equal(new Set(texts).size, 1);
  });

  it('skips a damaged line, and counts it on stderr', () => {
    const path = sandbox.write('damaged.jsonl', session().text().replace('\n', '\n{"type":"user",,\n'));
    const { status, stdout, stderr } = sandbox.distill(['checkpoint', '--transcript', path]);
    assert.ok(status === 0 && stdout.includes(RULE));
    assert.match(stderr, /1 damaged line/);
  });

  it('drops a rewound turn that an earlier run had already read', () => {
    const transcript = session().reply('It is fixed.').human('Always use tabs.').edit('tabs.ts').reply('Done.');
    transcript.save();
    assert.match(printed('checkpoint', '--mode', 'comprehensive'), /Always use tabs/);
    transcript.rewind().human('Write the changelog.').save();
    assert.doesNotMatch(printed('checkpoint', '--mode', 'comprehensive'), /tabs/);
  });

  it('shows every source that a checkpoint cites, also after the transcript is deleted', () => {
    const transcript = session();
    const path = transcript.save();
    const text = printed('checkpoint', '--mode', 'comprehensive');
    const marks = [...new Set(text.match(/(?<=\[)L\d+(?=\])/g))];
    const shown = marks.map((mark) => printed('show', mark));
    assert.ok(shown.some((words) => words.includes(RULE)));
    rmSync(path);
    assert.deepEqual(
      marks.map((mark) => printed('show', '--session', transcript.id, mark)),
      shown,
    );
    assert.equal(printed('show', '--transcript', path, marks[0]), shown[0]);
  });

  it('adds and drops rules, and later checkpoints follow', () => {
    const transcript = session();
    transcript.save();
    const [{ id }] = rules();
    assert.equal(rules('add', 'Tabs in Makefiles.').length, 2);
    assert.deepEqual(
      rules('drop', id).map(({ text }) => text),
      ['Tabs in Makefiles.'],
    );
    transcript.reply('It is fixed.').save();
    const text = printed('checkpoint', '--mode', 'comprehensive');
    assert.ok(text.includes('Tabs in Makefiles.') && !text.includes(RULE), text);
  });

  it('names the cause when there is no session, no file or no transcript', () => {
    refuses(['checkpoint'], 1, /session/i);
    refuses(['checkpoint', '--transcript', 'absent.jsonl'], 1, /absent\.jsonl/);
    refuses(['checkpoint', '--transcript', sandbox.write('notes.txt', 'Buy milk.\n')], 1, /notes\.txt.*transcript/);
  });

  it('names the cause of wrong usage, and changes no rule', () => {
    session().save();
    refuses(['checkpoint', '--mode', 'brief'], 2, /brief.*focused/);
    refuses(['checkpoint', '--budget', 'many'], 2, /--budget/);
    refuses(['checkpoint', '--budget', '5'], 2, /budget/);
    refuses(['show', 'somewhere'], 2, /L123/);
    refuses(['show', 'L999'], 1, /999/);
    refuses(['rules', 'add'], 2, /add TEXT/);
    refuses(['rules', 'drop', 'nothing'], 1, /nothing/);
    assert.equal(rules().length, 1);
  });
});
