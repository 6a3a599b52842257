import assert from 'node:assert/strict';
import { blockLines } from '../../../src/checkpoint/block/lines';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { Story } from '../../harness/story';

const GOAL = 'Fix the CSV export of invoices.';
const textOf = (story, mode = 'comprehensive') => checkpointOf(story.ledger(), { mode }).text;
const subtaskOf = (story) => textOf(story, 'focused').split('### Subtask Specifics')[1];

describe('what a checkpoint gives as the present', () => {
  it('includes the subagents that an answered request left running', () => {
    const story = new Story().human(GOAL).add({ kind: 'subagent-started', id: 'a', task: 'Time the six samples' });
    const text = textOf(story.reply('They are under way.'), 'focused');
    assert.match(text, /still running when last seen: Time the six samples[^]*may still be running/);
    assert.doesNotMatch(textOf(story.add({ kind: 'subagent-ended', id: 'a', findings: '' })), /running/);
  });

  it("includes the user's answer to a question that the agent asked on the way", () => {
    const story = new Story().turn(GOAL).human('Port the importer.').human('Probe first', 'answer', 'Port it all?');
    assert.match(subtaskOf(story), /The user then answered: Port it all\? → Probe first/);
    assert.doesNotMatch(subtaskOf(story.reply('Probed.')), /Probe first/);
  });

  it('includes what a "yes" agreed to, also once the agent has begun', () => {
    const finding = 'Totals count every line of `ledger.db`, 4617 of them, where 582 were changed.';
    const story = new Story().turn(GOAL).turn('Why so many?', `${finding}\n\nWant me to fix this?`).human('yes');
    assert.ok(textOf(story.add({ kind: 'reply', text: 'Starting on it.' }).file('a.ts'), 'focused').includes(finding));
  });

  it('includes a command that carried out what the agent announced', () => {
    const story = new Story().human(GOAL).add({ kind: 'reply', text: 'The imports need one more level.' });
    story.run("sed -i 's#../#../../#' parts/*.ts").file('index.ts').run('ls parts');
    assert.match(subtaskOf(story), /Last ran: `sed -i [^]*Last ran: `ls parts`/);
  });

  it('is in a new worktree only while the edits are', () => {
    const story = () => new Story().human(GOAL).run('git worktree add -b quotes ../review/');
    assert.match(subtaskOf(story().file('/review/io.ts')), /Last change of branch or worktree/);
    assert.doesNotMatch(subtaskOf(story().file('io.ts')), /Last change of branch or worktree/);
  });

  it('is no offer of an answer that the user objected to', () => {
    const story = () =>
      new Story().turn(GOAL).turn('Look.', 'The `quotes` branch has 3 new commits. Want me to push the branch?');
    assert.match(subtaskOf(story().turn('How many rows are there?')), /Offered/);
    assert.doesNotMatch(subtaskOf(story().turn('But they are in main already')), /Offered/);
  });

  it('is no task where the agent was woken only to remark on a result', () => {
    const woken = (text) =>
      new Story()
        .turn(GOAL, 'The export quotes commas now.')
        .add({ kind: 'subagent-ended', id: 'a', findings: '' })
        .add({ kind: 'activity', state: 'busy' })
        .add({ kind: 'reply', text });
    assert.match(subtaskOf(woken('That was the last of the samples.')), /No request is pending/);
    assert.match(subtaskOf(woken('One sample differs. Let me fix that.')), /Do now: pick up/);
    assert.match(subtaskOf(woken('One sample differs.').file('a.ts')), /Do now: pick up/);
  });

  it('is never a late remark without the exchange that it follows', () => {
    const story = new Story()
      .human(GOAL)
      .add({ kind: 'subagent-started', id: 'a', task: 'Try the samples' })
      .reply('Done.')
      .turn('is that tmp dir staying around?', 'No, it is only scratch and I have removed it.')
      .add({ kind: 'subagent-ended', id: 'a', findings: '' })
      .add({ kind: 'activity', state: 'busy' })
      .reply('The last sample shows that `quote()` cannot handle 3 of the 40 rows in `tabs.csv`.');
    const texts = Array.from(
      { length: 30 },
      (_, step) => checkpointOf(story.ledger(), { mode: 'comprehensive', budget: 130 + step * 3 }).text,
    );
    const shown = texts.filter((text) => text.includes('The last sample'));
    assert.ok(shown.length > 0);
    for (const text of shown) assert.match(text, /tmp dir staying[^]*only scratch[^]*The last sample/);
  });

  it('is the report that follows a job of the same request', () => {
    const story = new Story().human(GOAL).add({ kind: 'subagent-started', id: 'a', task: 'Try the samples' });
    story.reply('The samples are running.').add({ kind: 'subagent-ended', id: 'a', findings: '' });
    story.add({ kind: 'activity', state: 'busy' }).reply('All 40 samples are exported correctly.');
    assert.equal(story.ledger().requests[0].outcome.text, 'All 40 samples are exported correctly.');
  });

  it('says that work has followed the last words', () => {
    const story = new Story().human(GOAL).add({ kind: 'reply', text: 'I am about to change the writer.' });
    assert.match(subtaskOf(story.file('a.ts')), /The agent said: I am about/);
    assert.match(subtaskOf(story.file('b.ts').run('npm test')), /and has worked on since: I am about/);
  });

  it('is no failure that a later run has overcome', () => {
    const filtered = (names) => `go test -run '${names}' ./csv`;
    const failed = () =>
      new Story().human(GOAL).run(filtered('TestQuoteComma|TestQuoteTab'), 1, '--- FAIL: TestQuoteTab');
    assert.doesNotMatch(textOf(failed().run(filtered('TestQuote'))), /Failed when last run/);
    assert.match(textOf(failed().run(filtered('TestQuoteComma'))), /Failed when last run/);

    const denied = () => new Story().human(GOAL).run('gh issue create -l csv', 1, 'label not found').reply('Hm.');
    assert.match(textOf(denied().turn('Go on.').turn('And on.')), /Did not work then/);
    assert.doesNotMatch(textOf(denied().human('Go on.').run('gh issue create').reply('Filed.')), /Did not work/);
  });

  it("is no subagent's report behind an answer that the user doubted", () => {
    const findings = 'The `writeCell` function is never called with 2 quotation marks.';
    const story = new Story().human(GOAL).add({ kind: 'subagent-started', id: 'a', task: 'Trace it' });
    story.add({ kind: 'subagent-ended', id: 'a', findings }).reply('The writer in `io.ts` is correct as it stands.');
    assert.match(textOf(story), /unverified report/);
    assert.doesNotMatch(textOf(story.turn('Are you sure?', 'No, it is called twice.')), /unverified report/);
  });

  it('is the same in a block and a checkpoint once a woken agent has come to rest', () => {
    const story = new Story().turn(GOAL, 'The export quotes commas now.');
    story.add({ kind: 'subagent-ended', id: 'a', findings: '' }).add({ kind: 'activity', state: 'busy' });
    const block = () => JSON.stringify(blockLines(story.ledger(), {}));
    story.add({ kind: 'reply', text: 'That was the last of the samples.' });
    assert.doesNotMatch(block(), /kept working/);
    story.file('a.ts', 'read');
    assert.match(block(), /kept working/);
  });

  it('is the opening request for as long as that is open, whatever was added to it', () => {
    const story = new Story().human(GOAL);
    for (const part of ['header', 'footer', 'totals']) story.human(`Also look at the ${part}.`, 'queued');
    assert.doesNotMatch(textOf(story) + JSON.stringify(blockLines(story.ledger(), {})), /began with/);
  });
});
