import assert from 'node:assert/strict';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { Story } from '../../harness/story';

const GOAL = 'Fix the CSV export of invoices.';
const textOf = (story, options = {}) => checkpointOf(story.ledger(), { mode: 'comprehensive', ...options }).text;
const under = (caption, story, options?) =>
  new RegExp(`\n${caption}:\n((?: *- .*\n)+)`).exec(textOf(story, options))?.[1].replace(/ \[L\d+\]/g, '') ?? '';
const aside = (text) => ({ kind: 'reply', text });

describe("a checkpoint's last section", () => {
  const answered = () => new Story().turn(GOAL).turn('Which release broke it?', 'Release 4.2 changed `writeCell`.');
  const EXCHANGE = '- User: Which release broke it?\n  - Agent: Release 4.2 changed `writeCell`.\n';

  it('holds the last exchange until the agent begins on another request, or a task is named', () => {
    assert.equal(under('The last exchange', answered()), EXCHANGE);
    assert.equal(under('The last exchange', answered().human('Revert the writer.')), EXCHANGE);
    const past = 'Past exchanges, oldest first';
    assert.equal(under(past, answered().human('Revert the writer.').file('a.ts')), EXCHANGE);
    assert.equal(under(past, answered(), { task: 'Revert the writer' }), EXCHANGE);
  });

  it('never shows the last request without its answer', () => {
    const story = new Story().turn(GOAL).human('Review the quoting in the writer once more.');
    story.run('git diff').reply('No findings.');
    for (const budget of [150, 200, 2400]) {
      assert.match(under('The last exchange', story, { budget }), /^$|once more\.\n {2}- Agent: No findings\.\n$/);
    }
    assert.match(under('The last exchange', story), /No findings/);
  });

  it('tells what the agent was woken to say after its answer, and in that order', () => {
    const late = 'The benchmark of `writeCell` came back at 90 ms for 10,000 rows.';
    const story = answered().add({ kind: 'process-ended', id: 'b1', exitCode: 0 });
    story.add({ kind: 'activity', state: 'busy' }).add(aside(late));
    assert.equal(under('The last exchange', story), `${EXCHANGE}- Agent, later: ${late}\n`);
  });

  it('says whose move it is', () => {
    assert.match(textOf(answered()), /No request is pending: the next move is the user's\./);
  });

  it('gives as next the live steps, and a test only where edits wait for one', () => {
    const story = new Story().human(GOAL).run('npm test');
    assert.equal(under('Next', story), '');
    story.add({ kind: 'todos', items: [{ text: 'Quote the header', status: 'pending' }] }).file('a.ts');
    assert.equal(under('Next', story), '- To do: Quote the header\n- Test the last edits with: `npm test`\n');
    assert.equal(under('Next', story.run('npm test').reply('Quoted it.')), '');
  });

  it("does not call it the user's move when the agent has spoken since its answer", () => {
    const story = answered().add({ kind: 'process-ended', id: 'b1', exitCode: 0 });
    story.add({ kind: 'activity', state: 'busy' }).add(aside('The third batch is still running.'));
    assert.match(textOf(story), /No request is pending: the agent has answered the last one\./);
  });

  it('gives a proposal once where an offer repeats it', () => {
    const words = 'The next step is to add an index on `day`. Want me to do that?';
    const story = new Story().turn(GOAL).turn('Why is it slow?', words).human('Which branch is this?');
    assert.equal(under('Next', story), `- Offered, with no yes or no seen: ${words}\n`);
  });

  it('gives a proposal as next until work on something else has begun', () => {
    const story = new Story().turn(GOAL, 'The next step is to stream credit notes.');
    assert.match(under('Next', story), /credit notes/);
    story.human('Read me the licence.').run('cat LICENSE');
    assert.deepEqual([under('Next', story), /credit notes/.test(under('Where it stands', story))], ['', true]);
  });
});

describe('what a checkpoint leaves out although it has room', () => {
  for (const [what, first, second] of [
    ['a proposal', 'The next step is to stream `receipts`.', 'The next step is to archive the credit notes.'],
    ['a status', 'Current status: 3 of the `receipts` fail.', 'Current status: the whole suite of 40 is through.'],
  ]) {
    it(`is ${what} that a later one replaced`, () => {
      const after = (answer) => textOf(new Story().turn(GOAL, first).turn('And now?', answer));
      assert.match(after('The archive is written every night.'), /receipts/);
      assert.doesNotMatch(after(second), /receipts/);
    });
  }

  it('is the bulk of an answer that the user objected to', () => {
    const answer = Array.from({ length: 9 }, (_, n) => `Shard h${n}c of table t${n}a takes 1${n} ms.`).join('\n\n');
    const count = (words) => textOf(new Story().turn(GOAL, answer).turn(words)).match(/Shard/g).length;
    assert.deepEqual([count('Thanks, now the importer.'), count('Are you sure?')], [9, 4]);
  });

  it('is a step that read as a decision, unless it gave a reason', () => {
    const after = (text) => textOf(new Story().human(GOAL).add(aside(text)).file('a.ts').reply('Quoted every cell.'));
    assert.doesNotMatch(after('The `sheetName` argument stays where it is in the call.'), /sheetName/);
    assert.match(after('The `sheetName` argument stays, because two plugins pass it.'), /sheetName/);
  });

  it('is an obstacle told a second time', () => {
    const story = new Story().human(GOAL);
    story.add(aside('The workers cannot write to `spool` for lack of permission.')).run('ls');
    story.add(aside('More workers hit permission errors in `spool`.')).run('ls');
    assert.equal(textOf(story.reply('Exported by hand.')).match(/permission/g).length, 1);
  });

  it('is the steps of a finished plan, but not its decisions', () => {
    const text =
      '# Paging\nMemory stays flat.\n## Steps\nOpen `pager.ts` and add a loop.\n## Decisions\nA page has 64 rows.';
    const story = new Story().human(GOAL).add({ kind: 'plan', text, approved: true }).file('a.ts');
    assert.match(textOf(story), /add a loop/);
    const after = textOf(story.reply('Added paging to the invoice export.'));
    assert.deepEqual([/add a loop/.test(after), /64 rows/.test(after)], [false, true]);
  });

  it('is all but the newest of the checks that edits have followed', () => {
    const story = new Story().human(GOAL).run('npm run lint').run('npm test');
    assert.equal(textOf(story).match(/Passed/g).length, 2);
    assert.deepEqual(textOf(story.file('a.ts')).match(/Passed: .*it/g), ['Passed: `npm test`; files changed after it']);
  });

  it("is a subagent's report on code that has changed, once another request has come", () => {
    const story = new Story().human(GOAL).add({ kind: 'subagent-started', id: 'a', task: 'Trace it' });
    story.add({ kind: 'subagent-ended', id: 'a', findings: 'The `writeCell` function doubles 2 marks.' }).file('a.ts');
    assert.match(textOf(story), /Trace it; files changed after it\. Its unverified report/);
    assert.doesNotMatch(textOf(story.reply('Mended.').human('Now the importer.')), /unverified report/);
  });
});

describe('the setting of a quotation', () => {
  it('says that a cause was named in the middle of work that is finished', () => {
    const story = new Story().human(GOAL).add(aside('The test fails because `sumRows` skips the last row.'));
    assert.match(textOf(story.file('a.ts').reply('Mended the totals.')), /Agent, midway: The test fails/);
  });

  it('is shown with a sentence that leans on it, at any budget', () => {
    const answer = 'Two things changed:\n- the cursor\n- the pool\n\nThis cuts `exportAll` to 90 ms for 12 sheets.';
    const story = new Story().turn(GOAL, answer).turn('Now the importer.').human('And the form.').file('a.ts');
    const texts = Array.from({ length: 30 }, (_, n) => textOf(story, { budget: 120 + n * 6 }));
    const shown = texts.filter((text) => text.includes('This cuts'));
    assert.ok(shown.length > 0);
    for (const text of shown) assert.match(text, /Two things changed/);
  });

  it('names the option that the user picked once', () => {
    const story = new Story().human(GOAL).human('Commas', 'answer', 'Which separator? (Commas: as the bank expects)');
    assert.match(textOf(story), /Which separator\? → Commas \(offered as: as the bank expects\) \[L/);
  });
});
