import assert from 'node:assert/strict';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { Story } from '../../harness/story';

const GOAL = 'Fix the CSV export of invoices.';
const textOf = (story, options = {}) => checkpointOf(story.ledger(), { mode: 'comprehensive', ...options }).text;
const budgets = Array.from({ length: 160 }, (_, n) => 100 + n * 2);

describe('what a checkpoint leaves out', () => {
  it('is counted in the lists of files and commits, at any budget', () => {
    const story = new Story().human(GOAL);
    for (let n = 0; n < 12; n++) story.file(`part_${n}.ts`).run('git commit -am x', 0, `[main abcdef${n + 10}] x`);
    const counts = new Set();
    for (const text of budgets.map((budget) => textOf(story, { budget }))) {
      for (const list of text.match(/^- (?:Changed|Commits): .*/gm) ?? []) {
        const more = Number(/\(\+(\d+) more/.exec(list)?.[1] ?? 0);
        assert.equal(list.match(/`[^`]+`/g).length + more, 12, list);
        counts.add(Math.sign(more));
      }
    }
    assert.deepEqual([...counts].sort(), [0, 1]);
  });

  it('is marked between two sentences of a message that did not follow each other', () => {
    const [first, last] = ['`flushRows` cannot write more than 64 rows.', '`spool_dir` is not writable in CI job 17.'];
    const between =
      'There are a few other things around there which one might look at on some later day, when nothing else is left to be done.';
    const story = new Story().turn(GOAL, [first, between, last].join('\n\n'));
    const texts = budgets.map((budget) => textOf(story, { budget }));
    const skipping = texts.filter((it) => it.includes(first) && it.includes(last) && !it.includes(between));
    assert.ok(skipping.length > 0);
    for (const text of skipping) assert.ok(text.includes(`${first} …`), text);
    assert.doesNotMatch(textOf(story), /…/);
  });

  it('is marked in an open request whose code is not shown', () => {
    const code = Array.from({ length: 30 }, (_, n) => `const total${n} = sum(rows${n});`).join('\n');
    const story = new Story()
      .turn(GOAL)
      .human(`Make this faster:\n\`\`\`\n${code}\n\`\`\`\nIt runs for every invoice.`);
    assert.match(textOf(story, { mode: 'focused' }), /Do now: .* every invoice\. … \[L/);
    assert.match(textOf(story), /Do now: .*total29/);
  });

  it('in a focused checkpoint is none of the files that are still to be committed', () => {
    const story = new Story().human(GOAL).file('old.ts').run('git commit -am x', 0, '[main 1a2b3c4] x').reply('Done.');
    story.human('Support tar archives.').file('unpack.ts').reply('Done.');
    story.turn('What is a manifest?', 'A list of checksums.').human('Commit everything.');
    assert.match(textOf(story, { mode: 'focused' }), /Changed: `unpack.ts` \(\+1 more changed\)/);
  });
});
