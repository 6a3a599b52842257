import assert from 'node:assert/strict';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { Story } from '../../harness/story';

const GOAL = 'Fix the CSV export of invoices.';
const textOf = (story, options = {}) => checkpointOf(story.ledger(), { mode: 'comprehensive', ...options }).text;

describe('where a checkpoint says the work stands', () => {
  const failing = () => new Story().human(GOAL).run('cargo test', 101, 'error[E0119]: conflicting implementations');

  it('says that a failed check was edited after, and is running again', () => {
    const text = textOf(failing().file('src/lib.rs').add({ kind: 'process-started', id: '1', command: 'cargo test' }));
    assert.match(text, /Failed, and was started again with no result seen: `cargo test`.*; files changed after it/);
    assert.match(text, /Still running when last seen: `cargo test`/);
  });

  it("does not make a check that failed long ago the measure of today's request", () => {
    const story = failing().reply('One error is left.');
    assert.match(textOf(story.human('Mend the import.')), /Done when: `cargo test` passes/);
    story.reply('Mended.').turn('Rename the sheet.').turn('Widen the column.').human('Tint the header.');
    assert.match(textOf(story), /Failed when last run: `cargo test`/);
    assert.doesNotMatch(textOf(story), /Done when/);
  });

  it('forgets a one-off command that failed once the agent has answered', () => {
    const story = new Story().human(GOAL).run('publish --draft', 1, 'Error: bad flag');
    assert.match(textOf(story), /Failed when last run/);
    assert.doesNotMatch(textOf(story.reply('The draft went out by hand.')), /Failed when last run/);
  });

  it('names the files that were read for the open request', () => {
    const story = new Story().human(GOAL).file('src/old.ts', 'read').reply('Looked.');
    assert.match(textOf(story.human('Now the header.').file('src/head.ts', 'read')), /Read for it: `src\/head.ts` \[/);
  });

  it('warns of commits that an amend or a rebase may have replaced', () => {
    const story = new Story().human(GOAL).run('git commit -m Quote', 0, '[main 1a2b3c4] Quote');
    assert.doesNotMatch(textOf(story.run('git rebase --abort')), /replaced/);
    assert.match(textOf(story.run('git rebase main')), /These commits may have been replaced by `git rebase`/);
    story.run('git commit --amend -m Quotes', 0, '[main 5d6e7f8] Quotes');
    assert.match(textOf(story), /Commits before `5d6e7f8` may have been replaced by `git commit --amend`/);
  });

  it('takes a lone prompt that reads as a rule for the goal once it is worked on', () => {
    const story = new Story().human('Only ever write under `local/`, never outside it.');
    assert.equal(story.ledger().goal, undefined);
    assert.match(story.file('local/main.rs').ledger().goal.text, /^Only ever write/);
  });
});
