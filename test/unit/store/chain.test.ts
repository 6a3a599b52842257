import assert from 'node:assert/strict';
import { join } from 'node:path';
import { openSession } from '../../../src/workflows/open';
import { stateText } from '../../../src/workflows/resume';
import { count, edit } from '../../harness/blocks';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSaving } from '../../harness/saving';

describe('a block in the sessions that follow it', () => {
  const box = useSaving();
  function resume(id, { below = '', budget = '2375' } = {}) {
    const { stdout } = box.distill(['resume', '--budget', budget]);
    box.transcript = new ClaudeTranscript({ cwd: box.project, id, start: '2026-03-03T09:00:00Z' }).human(
      stdout + below,
    );
    return box.transcript;
  }
  const checkpoint = () => box.command('checkpoint', '--mode', 'comprehensive').stdout;

  it('takes a rule that is typed below the resume text, whole or in brief', () => {
    for (let part = 0; part < 30; part++) box.transcript.edit(`src/part-${part}.ts`);
    box.run('save');
    for (const budget of ['2375', '300']) {
      resume(`second-${budget}`, { below: 'Never retry a delete.', budget }).reply('Understood.');
      assert.match(checkpoint(), /in the user's words:\n- Never retry a delete\. \[L\d+\]\n\n/);
    }
  });

  for (const opening of ['the resume text', 'an answer']) {
    it(`is the same after a second save of a session that began with ${opening}`, () => {
      box.transcript
        .human('Export the log of uploads.')
        .bash('npm test', '1 failed', 1)
        .ask('Which format?', ['CSV', 'JSON']);
      box.run('save');
      const { stdout } = box.distill(['resume']);
      const next = (box.transcript = new ClaudeTranscript({ cwd: box.project, id: 'second' }));
      if (opening === 'an answer') next.hook(`Session Distiller restored the state.\n\n${stdout}`).human('CSV');
      else next.human(stdout);
      next.edit('log.js').bash('npm test', '1 passed').reply('The log is exported.');
      const before = checkpoint();
      const [first, second] = [1, 2].map(() => /\*\*State[^]*(?=<!--)/.exec(box.run('save').block)[0]);
      assert.deepEqual([second, checkpoint()], [first, before]);
      assert.doesNotMatch(first, /request open|failing|no closing answer|carry on/);
    });
  }

  it('gives each row of a hand-written table with its headings, and leaves the table as it is', () => {
    const table = '| Cache | Time |\n|---|--:|\n| cold | 340 ms |\n| warm | 12 ms |';
    edit(box.run('save').file, '<!-- distill save', `### Timings\n${table}\n\n$&`);
    for (const id of ['second', 'third']) {
      resume(id).reply('Ready.');
      assert.match(
        checkpoint(),
        /apply:\n- Cache: cold; Time: 340 ms\. \[added by the user\]\n- Cache: warm; Time: 12 ms\. /,
      );
      const { block } = box.run('save');
      assert.deepEqual([count(block, table), count(block, '340 ms')], [1, 1]);
    }
  });

  it('repeats only the start of a very long heading in the rows of its table', () => {
    edit(box.run('save').file, '<!-- distill save', `### Timings\n| ${'Time '.repeat(40)}|\n|---|\n| 340 ms |\n\n$&`);
    resume('second').reply('Ready.');
    assert.match(checkpoint(), /^- (?:Time ){15}Time…: 340 ms\./m);
  });

  it('gives a reworded note once, and not as an answer to a question', async () => {
    edit(box.run('save', '--note', 'Migrate staging first.').file, 'staging first', 'production last');
    const restored = await stateText(await openSession({ path: box.transcript.path }));
    resume('second').reply('Ready.');
    for (const text of [restored, checkpoint()]) {
      assert.match(text, /may still apply:\n- Note of .*Migrate production last/);
      assert.doesNotMatch(text, /staging|answers to/);
    }
  });

  it('still says where an earlier session had a scratch file copied', () => {
    const scratch = box.write(join(box.folder, 'probe.sh'), 'true\n');
    box.transcript.create(scratch).reply('Wrote it.');
    const [copied] = /- `.*probe\.sh` is copied to .*/.exec(box.run('save').block);
    resume('second').reply('Ready.');
    for (const _ of [1, 2]) assert.equal(count(box.run('save').block, copied), 1);
  });

  it('marks a lifted cause that the agent took back after the save', () => {
    box.transcript.human('Why is it slow?').reply('The root cause is the stale `rowCache` of the export worker.');
    box.run('save');
    box.transcript.human('Go deeper.').reply('I traced it again. The `rowCache` is not the cause.');
    assert.match(box.run('save').block, /Gotcha · .*stale `rowCache`.* \*\*\(superseded /);
  });

  it('goes by the newer of two measurements, and marks the lifted one', () => {
    box.transcript.human('Time it.').reply('The upload takes 340 ms.').human('And the download?');
    box.transcript.reply('The download takes 80 ms.');
    box.run('save');
    resume('second', { below: 'Speed it up.' }).reply('The upload now takes 90 ms with the pool.');
    const { block } = box.run('save');
    assert.deepEqual(/### Numbers\n((?:.+\n)+)/.exec(block)[1].match(/\d+ ms/g), ['80 ms', '90 ms']);
    assert.match(block, /Number · .*340 ms\. \*\*\(superseded .*\n.*Number · .*80 ms\.\n/);
  });
});
