import assert from 'node:assert/strict';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { headlinesOf } from '../../../src/checkpoint/reports';
import { Story } from '../../harness/story';

const GOAL = 'Fix the CSV export of invoices.';
const REPORT = 'Added a streaming writer for invoice rows.';
const PROPOSAL = 'The next step is to stream credit notes as well.';

const textOf = (story, options = {}) => checkpointOf(story.ledger(), { mode: 'comprehensive', ...options }).text;
const reportsIn = (story) => headlinesOf(story.ledger().facts, story.ledger()).map(({ text }) => text);
const subtaskOf = (story, options = {}) => textOf(story, options).split('### Subtask Specifics')[1];
const worked = (answer) => new Story().turn(GOAL).human('Stream the rows.').file('src/writer.ts').reply(answer);

function withTalk(story, count) {
  for (let n = 0; n < count; n++) {
    story.turn(`How slow is table t${n}a?`, `Reading it from shard h${n}c takes ${n + 100} ms with index i${n}d.`);
  }
  return story;
}

describe('what a checkpoint says was done', () => {
  for (const report of [
    REPORT,
    "I've rewritten the invoice writer.",
    'The invoice writer is now buffered.',
    'The invoice writer now uses a buffer.',
    "The tests are green. I've rewritten the invoice writer.",
  ]) {
    it(`keeps "${report}" after much talk`, () => {
      assert.deepEqual(reportsIn(worked(report)), [report]);
      assert.ok(textOf(withTalk(worked(report), 100), { budget: 700 }).includes(report));
    });
  }

  it('takes neither the answer to a question for a report, nor a doubted one, nor one that names nothing', () => {
    const stories = [
      new Story().turn(GOAL).turn('what did the last release do', 'Removed the legacy invoice format.'),
      worked(REPORT).turn('Are you sure?', 'The rows may be buffered after all.'),
      worked('Added a rough first draft of it.'),
      new Story().turn(GOAL).turn('Reword the rule.', 'Updated rule: invoice rows keep their currency code.'),
      new Story().turn(GOAL).turn('Look at the writer.', 'The invoice writer now uses a buffer.'),
    ];
    for (const story of stories) assert.deepEqual(reportsIn(story), []);
  });

  for (const state of [
    'None of the writer changes are committed.',
    'Once the writer branch is merged, memory stays flat.',
    'The invoice export is now blocked.',
    'Now run the invoice export again.',
    'Added rows will be streamed once I can reach the spool.',
  ]) {
    it(`does not take "${state}" for a report of work`, () => {
      assert.deepEqual(reportsIn(worked(state)), []);
    });
  }

  it('marks a request as done when its work changed no file', () => {
    const story = new Story().turn(GOAL).turn('Update the release branch.', 'Merged `main` into `release`.');
    assert.match(textOf(story), /User \(done\): Update the release branch/);
  });

  it('leaves out what a finished turn only announced', () => {
    const story = new Story().turn(GOAL).human('Stream the rows.').file('src/writer.ts');
    story.add({ kind: 'reply', text: "I'll move `flushRows` and `openSpool` to `src/writer.ts` instead of `io.ts`." });
    assert.doesNotMatch(textOf(story.file('src/io.ts').reply(REPORT)), /flushRows/);
  });
});

describe('what a checkpoint says comes next', () => {
  const proposed = () => worked(`${REPORT}\n\n${PROPOSAL}`);

  it("gives the agent's proposal beside the task, also once the user has written again", () => {
    for (const story of [proposed(), proposed().human('Go through the open points.')]) {
      assert.ok(subtaskOf(story).includes(`The agent's last proposal: ${PROPOSAL}`));
    }
  });

  it('does not give it after an edit, a commit or another answer, or beside a named task', () => {
    const asked = () => proposed().human('Go through the open points.');
    const subtasks = [
      subtaskOf(asked().file('src/credit.ts')),
      subtaskOf(asked().run('git commit -am Stream', 0, '[main 1a2b3c4] Stream')),
      subtaskOf(asked().reply('Nothing is left of them.')),
      subtaskOf(proposed(), { task: 'Document the credit notes.' }),
    ];
    for (const subtask of subtasks) assert.ok(!subtask.includes(PROPOSAL), subtask);
  });
});
