import assert from 'node:assert/strict';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { Story } from '../../harness/story';

const planWith = (decision) => ({
  kind: 'plan',
  text: `# Plan: Stream the export\n## Goal\nKeep memory flat for large exports.\n## Decisions\n- ${decision}`,
  approved: false,
});
const SPOOL = 'Rows are spooled to `spool_dir` in batches of 64.';
const PIPE = 'Rows are piped through `gzip` without a temporary file.';

const textOf = (story) => checkpointOf(story.ledger(), { mode: 'comprehensive' }).text;
const proposed = () => new Story().human('Plan a fix for the CSV export.').add(planWith(SPOOL)).reply('See the plan.');

describe('a plan whose approval the agent does not record', () => {
  it('is shown as a proposal, with what it says', () => {
    const text = textOf(proposed());
    assert.ok(text.includes(`with no approval seen:\n- Decisions: ${SPOOL}`), text);
    assert.doesNotMatch(text, /approved/i);
  });

  for (const order of ['Implement the plan.', 'OK, go ahead with this plan']) {
    it(`is approved by "${order}"`, () => {
      const text = textOf(proposed().human(order));
      assert.match(text, /Approved plan: Stream the export/);
      assert.ok(text.includes(`The approved plan:\n- Decisions: ${SPOOL}`), text);
    });
  }

  for (const answer of ["Don't implement the plan.", 'Implement the plan?', 'Implement the plan without batches.']) {
    it(`is not approved by "${answer}"`, () => {
      assert.equal(proposed().human(answer).ledger().plan.approved, false);
    });
  }

  it('gives way to a later plan, unless it was ordered first', () => {
    const replaced = textOf(proposed().human('I want no temporary files.').add(planWith(PIPE)));
    assert.ok(replaced.includes(PIPE) && !replaced.includes(SPOOL), replaced);
    const followed = textOf(proposed().turn('Implement the plan.').human('Plan a faster one.').add(planWith(PIPE)));
    assert.ok(followed.includes(`From an earlier plan:\n- Decisions: ${SPOOL}`), followed);
    assert.ok(followed.includes(`with no approval seen:\n- Decisions: ${PIPE}`), followed);
  });
});
