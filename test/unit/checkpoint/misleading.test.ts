import assert from 'node:assert/strict';
import { liftable } from '../../../src/checkpoint/block/lift';
import { blockLines } from '../../../src/checkpoint/block/lines';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { Story, textsOf } from '../../harness/story';

const GOAL = 'Fix the CSV export of invoices.';
const textOf = (story) => checkpointOf(story.ledger(), { mode: 'comprehensive' }).text;
const blockOf = (story) => textsOf(blockLines(story.ledger(), {})).join('\n');

describe('what is shown as a remark that may still apply', () => {
  const remarksOf = (story) =>
    /may still apply:\n((?:- .*\n)+)/.exec(textOf(story.human('Next, the importer.')))?.[1] ?? '';
  const start = () => new Story().turn(GOAL);

  it('is a condition that the agent only acknowledged', () => {
    assert.match(remarksOf(start().turn('Our auditors read every log line', 'Noted.')), /auditors/);
  });

  it('is no request that was carried out, and no praise', () => {
    const story = start().human('The totals row should be bold').file('a.ts').reply('The totals row is bold now.');
    assert.equal(remarksOf(story.turn('Great work, thank you!', 'Glad to help.')), '');
  });

  it('is not taken for acknowledged by a long answer that begins briefly', () => {
    const answer = `Here it comes, in three parts.\n\n${'The first column holds the customer and the due date. '.repeat(9)}`;
    const { requests } = start().turn('Draw a sketch of the sheet', answer).turn('Sheets are A4', 'Noted.').ledger();
    assert.deepEqual([requests[1].acknowledged, requests[2].acknowledged], [undefined, true]);
  });

  it('is no status line of a pasted log', () => {
    const story = start().turn('CI says:\nfailed 2 hours ago in 1m 5s\nerror: no such job\n$ make\n$ make all');
    assert.doesNotMatch(textsOf(story.ledger().facts).join(), /hours ago/);
    assert.match(remarksOf(start().turn('Failed uploads get another try in 5s', 'Noted.')), /another try/);
  });
});

describe('an unticked step', () => {
  const listed = () => new Story().human(GOAL).add({ kind: 'todos', items: [{ text: 'Quote it', status: 'pending' }] });

  it('is not to do once the agent has answered, though another request is open', () => {
    const story = listed().reply('All cells are quoted.').human('Translate the login page.');
    assert.match(textOf(story), /Unticked when the agent answered: Quote it/);
    assert.match(blockOf(story), /unless the last answer covers it: Quote it/);
  });

  it('is to do after an addition to its request, and not after a different one', () => {
    assert.match(textOf(listed().human('Mind the header too.', 'queued')), /To do: Quote it/);
    assert.match(textOf(listed().human('Translate the login page.')), /Unticked from before this request: Quote it/);
  });
});

describe('a claim that the agent took back', () => {
  const CLAIM = 'The root cause is the stale `rowCache` of the export worker.';
  const KEPT = 'The driver cannot stream more than 64 rows at once.';
  const after = (words) =>
    new Story()
      .turn(GOAL)
      .turn('Why is it wrong?', `${CLAIM}\n\n${KEPT}`)
      .turn('Go deeper.', `I traced it again. ${words}`);

  for (const words of [
    'I was wrong about the stale `rowCache`: the driver cannot stream rows in order.',
    'The `rowCache` is not the cause.',
    'Correction: the export worker has no stale `rowCache`.',
  ]) {
    it(`is gone from checkpoint and block after "${words}"`, () => {
      for (const text of [textOf(after(words)), blockOf(after(words))])
        assert.deepEqual([text.includes(CLAIM), text.includes(KEPT)], [false, true], text);
    });
  }

  it('stays after a correction of something else', () => {
    assert.ok(textOf(after('I was wrong about the date format, which is ISO.')).includes(CLAIM));
  });

  for (const [claim, words, isWithdrawn] of [
    ['The export writes 40 rows a batch.', 'Correction: the export writes 64 rows a batch.', true],
    ['I raised the connection pool to 20, and 40 tests pass.', 'The connection pool is not the problem.', false],
    ['I chose the retry queue because it survives restarts.', 'The retry queue was a red herring.', false],
    ['Note that the staging database is not writable from CI.', 'I was wrong about the staging database.', false],
    ['The root cause is the missing index on `day`, not the cache.', 'The cache is not the cause.', false],
    [CLAIM, 'If the `rowCache` is not the cause, the driver is the next suspect.', false],
  ] as const) {
    it(`is ${isWithdrawn ? '' : 'not '}"${claim}" after "${words}"`, () => {
      const { facts } = new Story().turn(GOAL, claim).turn('Go deeper.', `I traced it again. ${words}`).ledger();
      assert.equal(!!facts.find(({ text }) => text === claim).withdrawn, isWithdrawn);
    });
  }

  it('stays after second thoughts that name nothing', () => {
    const story = new Story().human(GOAL).add({ kind: 'reply', text: CLAIM }).run('ls');
    story.add({ kind: 'reply', text: "Wait, that's wrong. The export has to sort by `day`." });
    assert.match(textOf(story), /rowCache/);
  });
});

describe('a tab in quoted code', () => {
  it("stays in a rule, in the agent's words, in a command and in what is lifted", () => {
    const story = new Story().human(`${GOAL}\nAlways write rows as \`id\tsum\`,\tplease.`);
    story.reply('I chose `a\tb` over commas. A row looks like this:\n```\n\t17\t9.50\n```');
    const text = textOf(story.human('Check it.').run("grep -c '\t' out.tsv && npm test", 1, '1 failed'));
    for (const words of ['`id\tsum`, please', '`a\tb`', '`17\t9.50`', "grep -c '\t'"])
      assert.ok(text.includes(words), text);
    assert.match(textsOf(liftable(blockLines(story.ledger(), {}))).join(), /`a\tb`/);
  });
});
