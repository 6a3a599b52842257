import assert from 'node:assert/strict';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { Story } from '../../harness/story';

const GOAL = 'Fix the CSV export of invoices.';
const textOf = (story, options = {}) => checkpointOf(story.ledger(), { mode: 'comprehensive', ...options }).text;
const under = (caption, text) => new RegExp(`${caption}.*:\\n((?: *- .*\\n)+)`).exec(text)?.[1] ?? '';

function withTalk(story, count) {
  for (let n = 0; n < count; n++) {
    story.turn(`How slow is table t${n}a?`, `A scan of shard h${n}c takes ${n + 100} ms with index i${n}d.`);
  }
  return story;
}

describe('the exchanges in a checkpoint', () => {
  it('shows no answer without its question, and no question without its answer, at any budget', () => {
    const story = withTalk(new Story().turn(GOAL), 9);
    assert.match(under('Past exchanges', textOf(story, { budget: 300 })), /User.*\n.*Agent/);
    for (let budget = 130; budget < 500; budget += 9) {
      const lines = under('Past exchanges', textOf(story, { budget })).split('\n').slice(0, -1);
      assert.deepEqual(
        lines.map((line) => line.split(':')[0]),
        lines.map((_, index) => (index % 2 === 0 ? '- User' : '  - Agent')),
      );
      assert.equal(lines.length % 2, 0);
    }
  });

  it('tells questions, work and lone messages in the order in which they came', () => {
    const story = new Story().turn('Why is the invoice export slow?', 'Each row opens `ledger.db` anew.');
    story.human('update the totals column of the sheet to gross').file('a.ts').reply('OK.');
    story
      .human('Fix the memory use of the invoice writer.')
      .file('b.ts')
      .reply('Added a streaming writer for invoice rows.');
    assert.deepEqual(under('Past exchanges', textOf(withTalk(story, 2))).split(/ \[L\d+\]\n/), [
      '- Agent: Each row opens `ledger.db` anew.',
      '- User (done): update the totals column of the sheet to gross',
      '- User (done): Fix the memory use of the invoice writer.',
      '  - Agent: Added a streaming writer for invoice rows.',
      '- User: How slow is table t0a?',
      '  - Agent: A scan of shard h0c takes 100 ms with index i0d.',
      '',
    ]);
  });

  it('does not let a reply pass for the answer to the request above it', () => {
    const story = new Story().turn(GOAL).turn('We must keep the old column order.');
    story.human('do it').file('a.ts').reply('Added a streaming writer for invoice rows.').turn('Which day is it?');
    const texts = Array.from({ length: 40 }, (_, n) => textOf(story, { budget: 110 + n * 4 }));
    const alone = texts.filter((text) => text.includes('streaming writer') && !text.includes('do it'));
    assert.ok(alone.length > 0);
    for (const text of alone) assert.match(text, /^- Agent, later: Added/m);
  });

  it('keeps a yes or no that came before the work on a question', () => {
    const story = new Story().turn(GOAL).human('Is the locale the problem?');
    story.add({ kind: 'reply', text: 'No, the locale is not the cause.' }).run('grep -r locale .');
    assert.match(textOf(story.reply('Both sheets read `LANG` alike.')), /Agent: No, the locale is not the cause/);
  });

  it('keeps a bare opening with the sentence that explains it', () => {
    const answer = 'The bug is in the design.\n\nAll lines of a file are counted, not the changed ones.';
    assert.match(new Story().turn(GOAL, answer).ledger().facts.at(-1).text, /^The bug .* the changed ones\.$/);
  });

  it('marks work that the user undid or turned down', () => {
    const after = (words, answer = 'Removed the `LegacySheet` class from the exporter.') =>
      /- (.*): Removed the/.exec(
        textOf(new Story().turn(GOAL).human('Tidy it.').file('a.ts').reply(answer).turn(words)),
      )[1];
    assert.doesNotMatch(after('now the importer'), /objected/);
    assert.equal(after('i undid your changes, read the file again'), 'Agent, before the user objected');
    assert.equal(after('no, the class should stay'), 'Agent, before the user objected');
    assert.doesNotMatch(after('no, leave that', 'Removed the `LegacySheet` class. Want me to push?'), /objected/);
  });

  it('drops an offer once the user has asked for something else', () => {
    const story = new Story().turn(GOAL, 'The export quotes commas now.\n\nIf you want, I can tidy `io.ts` too.');
    assert.match(textOf(story), /tidy/);
    assert.doesNotMatch(textOf(withTalk(story, 1)), /tidy/);
  });

  it('keeps what the agent said after a command failed, in any language', () => {
    const said = 'Das Werkzeug kennt hier keine Heredocs, daher eine Datei.';
    const after = (exitCode) =>
      new Story()
        .turn(GOAL)
        .human('Tag the release.')
        .run('release --notes -', exitCode, 'ParserError')
        .add({ kind: 'reply', text: said })
        .file('NOTES.md')
        .reply('Tagged the release as 4.2.');
    assert.ok(under('decisions and findings', textOf(after(1))).includes(said));
    assert.ok(!textOf(after(0)).includes(said));
  });

  it('drops a remark on a failing check once that passes', () => {
    const story = new Story().human(GOAL).run('npm test', 1, 'Error: expected 3 rows');
    story.add({ kind: 'reply', text: 'The `exportRows` test fails on 2 rows.' }).file('export.ts');
    story.add({ kind: 'reply', text: 'Now the header row:' });
    assert.match(textOf(story), /`exportRows` test fails/);
    assert.doesNotMatch(textOf(story.run('npm test')), /`exportRows` test fails/);
  });

  it('drops a step that was announced in another language, but not the same words in an answer', () => {
    for (const said of ['`header.ts` に見出し行を追加します。', 'Ahora voy a cambiar `header.ts` y sus 12 pruebas.']) {
      const story = new Story().human(GOAL).add({ kind: 'reply', text: 'The export has 2 faults in `rows.ts`.' });
      story.file('rows.ts').add({ kind: 'reply', text: said }).file('header.ts');
      assert.ok(!textOf(story.add({ kind: 'reply', text: 'Now the tests:' })).includes(said), said);
      assert.ok(textOf(new Story().turn(GOAL, said)).includes(said), said);
    }
  });

  it('gives the last diagnosis beside the task, until work has come of it', () => {
    const cause = 'The root cause is that `writeCell` doubles a quotation mark that the import doubled already.';
    const story = new Story().turn(GOAL).turn('Look into the quotes.', cause);
    assert.ok(textOf(story).includes(`The agent's last diagnosis: ${cause}`));
    assert.doesNotMatch(textOf(story.human('Mend it.').file('src/cell.ts')), /last diagnosis/);
  });
});
