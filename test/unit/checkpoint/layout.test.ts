import assert from 'node:assert/strict';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { Story } from '../../harness/story';

const GOAL = 'Fix the CSV export of invoices.';
const textOf = (story) => checkpointOf(story.ledger(), { mode: 'comprehensive' }).text;
const bare = (story) => textOf(story).replace(/\[L\d+\]/g, '[L]');

const FINDINGS = [
  'Quoting in `writeCell` doubles a quotation mark twice when the cell already came from an import',
  'Dates in `formatDue` use the zone of the server, where customers expect that of their account',
  'Amounts in `toCents` are rounded before tax, which loses a cent on one invoice in forty',
  'Headers in `openSheet` are translated, so that scripts which read them break abroad',
  'Memory in `collectRows` grows with the whole year, as nothing is streamed to the socket',
];
const reviewed = (items) =>
  new Story().turn(GOAL).turn('Review the exporter.', `## Findings\n${items.map((it) => `- ${it}\n`).join('')}`);

describe('the layout of a checkpoint', () => {
  it('gives a long list as a list, under its heading and one source', () => {
    const list = FINDINGS.map((it) => `    - ${it}\n`).join('');
    assert.ok(bare(reviewed(FINDINGS)).includes(`  - Agent: Findings [L]\n${list}`), bare(reviewed(FINDINGS)));
  });

  it('keeps the later sentences of a long item in that item', () => {
    const opening = `**Locking** is done by \`takeLock\`, ${'which holds the row and then the table, '.repeat(5)}in that order.`;
    const rest = 'A second export deadlocks in `awaitTurn` after 30 seconds of waiting.';
    const text = bare(reviewed([FINDINGS[0], `${opening} ${rest}`, ...FINDINGS.slice(1)]));
    assert.match(text, /^ {4}- Locking is done .* in that order\. A second export deadlocks .*\n {4}- Dates/m);
    assert.equal(text.split('Findings').length, 2);
  });

  it('gives each heading of an answer a bullet, under one label and one source', () => {
    const answer = `## Speed\n${FINDINGS[4]}.\n\n## Rounding\n${FINDINGS[2]}.`;
    const text = bare(new Story().turn(GOAL).turn('Review the exporter.', answer));
    assert.match(text, /- Agent \[L\]:\n {4}- Speed: Memory .*\n {4}- Rounding: Amounts /);
  });

  it('says in its first lines when the last request has been answered', () => {
    const story = new Story().turn(GOAL, 'The export quotes commas now.');
    assert.match(textOf(story).split('\n')[1], /The last request has been answered\./);
    assert.match(textOf(story.human('Now the importer.')).split('\n')[1], /The task comes last\./);
  });

  it('gives a short open message with the answer that it points back to', () => {
    const story = () => new Story().turn(GOAL).turn('Which release broke it?', 'Release 4.2 changed `writeCell`.');
    assert.match(textOf(story().human('that was months ago')), /months ago \(in reply to: Release 4\.2 changed/);
    assert.doesNotMatch(textOf(story().human('Rename the importer.')), /in reply to/);
  });

  it('marks an answer that the user met with "but", unless that only puts something first', () => {
    const story = () => new Story().turn(GOAL).turn('Could we cache the rows?', 'Caching in `rowStore` is safe.');
    const after = (text) => textOf(story().turn(text, 'The totals come from `sumRows`.'));
    assert.match(after('but then the totals would be stale'), /before the user objected: Caching/);
    assert.match(after('but first show me the totals'), /Agent: Caching/);
  });

  it('leaves out what was said of code on the way, once the work is finished', () => {
    const text = 'The call to `oldWriter` on line 267 of `src/export.ts` is there but its result is never assigned.';
    const story = new Story().turn(GOAL).human('Replace the writer.').add({ kind: 'reply', text });
    story.file('src/export.ts');
    assert.match(textOf(story), /oldWriter/);
    assert.doesNotMatch(textOf(story.reply('Replaced the writer with `RowStream`.')), /oldWriter/);
  });
});
