import assert from 'node:assert/strict';
import { fitToBudget } from '../../../src/checkpoint/budget';
import { rankedFacts } from '../../../src/checkpoint/ranking';
import { storyLines } from '../../../src/checkpoint/story-lines';
import { Story } from '../../harness/story';

const GOAL = 'Fix the CSV export of invoices.';
const chosen = (lines, tokens) =>
  fitToBudget(lines, { tokens }, (kept) => kept.map(({ text }) => text).join('\n')).text;
const weightOf = (story, words) => rankedFacts(story.ledger()).find(({ text }) => text.includes(words)).weight;

describe('what a checkpoint prefers', () => {
  it('takes prose before a shorter line of the same weight that costs more tokens', () => {
    const prose = { text: 'invoices round their totals upward since march', weight: 1 };
    assert.equal(chosen([prose, { text: 'ab/cd/ef/gh/ij/kl/a/b/c/d/e', weight: 1 }], 22), prose.text);
  });

  it('counts the heading that a line brings with it', () => {
    const plain = { text: 'invoices round upward', weight: 1 };
    const led = { text: 'credits round down', lead: 'What the review of the billing module found', weight: 1 };
    assert.equal(chosen([plain, led], 8), plain.text);
  });

  it('weighs a hedged statement less than a plain one', () => {
    const said = (verb) => weightOf(new Story().turn(GOAL, `The rows ${verb} flushed by \`closeSpool\`.`), 'rows');
    assert.ok(said('might be') < said('are'));
  });

  it('weighs what was said of a file less once that is deleted', () => {
    const story = () => new Story().turn(GOAL, 'The cases are in `evals.json`.').human('Tidy up.');
    const after = (name) => weightOf(story().file(name, 'deleted'), 'cases');
    assert.ok(after('evals.json') < after('notes.json') / 2);
  });

  it('weighs the talk before a plan less once that is approved', () => {
    const weight = (approved) => {
      const story = new Story().turn(GOAL, 'One way is to stream credit notes from `ledger.db`.');
      story.human('Plan it.').add({ kind: 'plan', text: '# Paging\nRead a page at a time.', approved });
      return storyLines(story.ledger(), false).find(({ text }) => text.includes('credit notes')).weight;
    };
    assert.ok(weight(true) < weight(false));
  });

  it("lets a plan's length count less against its decisions than against its steps", () => {
    const planned = (count) => {
      const steps = Array.from({ length: count }, (_, n) => `Table t${n}a moves to shard h${n}c.`).join('\n\n');
      const text = `# Stream the export\nMemory stays flat.\n## Decisions\n\nTotals are rounded once.\n## Steps\n\n${steps}`;
      return new Story().human(GOAL).add({ kind: 'plan', text, approved: true });
    };
    const loss = (words) => weightOf(planned(5), words) / weightOf(planned(50), words);
    assert.ok(loss('Totals') < loss('t0a') * 0.9);
  });
});
