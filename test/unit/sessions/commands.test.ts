import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { estimateAfter } from '../../../src/sessions/estimate';
import { projectOf } from '../../../src/store/project';
import { mirrorSettings } from '../../../src/store/settings';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';

describe('distill status and distill sessions', () => {
  const sandbox = useSandbox();
  const start = (id = 'first') =>
    new ClaudeTranscript({ id, cwd: sandbox.project }).human('Never edit the vendor folder.');
  const json = (...args) => JSON.parse(sandbox.distill([...args, '--json']).stdout);

  it('warns from 75% of the compaction point, turns urgent from 90%, and falls after a compaction', () => {
    const transcript = start();
    const levelAt = (used) =>
      json('status', '--transcript', transcript.reply('Done.', used).human('Go on.').save()).level;
    assert.deepEqual([125_249, 125_250, 150_300].map(levelAt), ['ok', 'warn', 'urgent']);
    const { agent, session, context } = json('status');
    assert.deepEqual([agent, session], ['claude', 'first']);
    assert.deepEqual(context, { used: 150_300, window: 200_000, compactsAt: 167_000, estimated: false });
    transcript.compact('So far.').save();
    const after = json('status');
    assert.deepEqual([after.level, after.context.estimated], ['ok', true]);
  });

  it("follows the user's own compaction point, and says where the figure comes from", async () => {
    start().reply('Done.', 80_000).save();
    await mirrorSettings(projectOf(sandbox.project), { 'context.compactsAt': 100_000 });
    assert.match(
      sandbox.distill(['status']).stdout,
      /warn: 80,000 tokens in use, 80% .*\n.*100,000.*distill\.context\.compactsAt/,
    );
  });

  it('estimates the use where a transcript has no figure, until it gives one', () => {
    const estimate = { tokens: 0, isNeeded: true };
    const prompt = { kind: 'human', text: 'x'.repeat(400) };
    assert.deepEqual(estimateAfter(estimate, prompt), { kind: 'usage', used: 100, estimated: true });
    assert.equal(estimateAfter(estimate, { kind: 'compaction', summary: 'x'.repeat(40) }).used, 10);
    estimateAfter(estimate, { kind: 'usage', used: 9000 });
    assert.equal(estimateAfter(estimate, prompt), undefined);
  });

  it("lists the folder's sessions with their titles, and every folder's with --all", () => {
    start().title('Tidy \u001b[31mup').reply('Done.', 83_500).save();
    new ClaudeTranscript({ id: 'far', cwd: '/elsewhere' }).human('Hello.').save();
    assert.match(sandbox.distill(['sessions']).stdout, /^first +claude .* idle +50% +Tidy up\n$/);
    assert.deepEqual(
      json('sessions', '--all')
        .map(({ id }) => id)
        .sort(),
      ['far', 'first'],
    );
  });

  it('still shows a source once the agent has deleted the transcript', () => {
    const path = start().reply('Done.').save();
    sandbox.distill(['checkpoint']);
    rmSync(path);
    for (const naming of [['--transcript', path], ['--session', 'first'], []]) {
      assert.match(sandbox.distill(['show', ...naming, 'L1']).stdout, /Never edit the vendor folder/);
    }
  });

  it('says on stderr what it skipped', () => {
    const path = sandbox.write('t.jsonl', `${start().raw({ type: 'new-kind' }).text()}broken\n`);
    assert.equal(
      sandbox.distill(['status', '--transcript', path]).stderr,
      'Skipped 1 damaged line and 1 unknown record.\n',
    );
  });

  it('names the cause of bad input in one sentence', () => {
    const cases = [
      ['missing.jsonl', /does not exist/],
      [sandbox.project, /is a folder/],
      [sandbox.write('empty.jsonl', ''), /is empty/],
      [sandbox.write('notes.md', '# Notes\n'), /not a transcript/],
      [sandbox.write('log.jsonl', '{"type":"user","name":"a"}\n'), /not a transcript/],
      [sandbox.write('wide.jsonl', Buffer.from(`\ufeff${start().text()}`, 'utf16le')), /UTF-16/],
      [undefined, /No session was found/],
    ];
    for (const [path, cause] of cases) {
      const { status, stdout, stderr } = sandbox.distill(['status', ...(path ? ['--transcript', path] : [])]);
      assert.deepEqual([status, stdout, stderr.trimEnd().split('\n').length], [1, '', 1]);
      assert.match(stderr, cause);
    }
  });
});
