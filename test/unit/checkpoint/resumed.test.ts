import assert from 'node:assert/strict';
import { heritage } from '../../../src/checkpoint/block/hand-on';
import { blockLines } from '../../../src/checkpoint/block/lines';
import { checkpointOf, MODES } from '../../../src/checkpoint/checkpoint';
import { Story } from '../../harness/story';

const withoutMarks = (text) => text.replace(/\bL\d+/g, 'L');

/** A session whose lines begin after `padding` others, and that ends in the middle of a request. */
function earlier(padding) {
  const story = new Story({ id: 'monday' });
  for (let count = 0; count < padding; count++) story.add({ kind: 'activity', state: 'idle' });
  story
    .turn('Fix the CSV export of invoices.')
    .turn('Is the locale the problem?', 'No, both sheets read `LANG` alike.');
  story.human('Stream the rows.').file('src/writer.ts').run('npm test', 1, '1 failed');
  return heritage(story.ledger());
}

function resumed(padding) {
  const story = new Story({ id: 'tuesday' }).human('Keep the header row as well.');
  story.file('src/header.ts', 'read').file('src/writer.ts').turn('How many rows?', 'The sample has 582 rows.');
  return story.ledger({ inherited: earlier(padding) });
}

describe('a session that resumed another', () => {
  it('has the same checkpoints and block however long the earlier one was', () => {
    const texts = (ledger) => [
      ...MODES.map((mode) => checkpointOf(ledger, { mode }).text),
      ...blockLines(ledger, {}).map(({ text }) => text),
    ];
    assert.deepEqual(texts(resumed(900)).map(withoutMarks), texts(resumed(0)).map(withoutMarks));
  });

  it('keeps the failure that it was left with, and sees that work on the open request has begun', () => {
    const ledger = new Story({ id: 'tuesday' }).file('src/writer.ts').ledger({ inherited: earlier(900) });
    const { text } = checkpointOf(ledger, { mode: 'focused' });
    assert.match(text, /Do now: finish what the user asked: Stream the rows/);
    assert.match(text, /Done when: `npm test` passes/);
  });

  it("gives the earlier session's todos and goal as old once other work has followed", () => {
    const old = new Story({ id: 'monday' }).human('Fix the CSV export of invoices.');
    old.add({ kind: 'todos', items: [{ text: 'Quote the header', status: 'in-progress' }] });
    const story = new Story({ id: 'tuesday' });
    const textOf = () =>
      checkpointOf(story.ledger({ inherited: heritage(old.ledger()) }), { mode: 'comprehensive' }).text;
    assert.match(textOf(), /### Goal\n- Fix the CSV[^]*In progress: Quote the header/);
    for (const topic of ['importer', 'theme', 'login form'])
      story.human(`Rewrite the ${topic}.`).file('a.ts').reply('Done.');
    assert.match(textOf(), /The work began with: Fix the CSV[^]*old todo list: Quote the header/);
  });

  it("takes over all of the user's words and what is open, and only the newest of the rest", () => {
    const inherited = earlier(0);
    const copies = (item, count) => Array.from({ length: count }, (_, n) => ({ ...item, id: `${item.id}-${n}` }));
    const [said, heard] = ['user', 'agent'].map((who) => inherited.facts.find(({ by }) => by === who));
    inherited.facts = [said, ...copies(heard, 2500)];
    inherited.requests = [inherited.requests.at(-1), ...copies(inherited.requests[0], 700)];
    const { facts, requests } = new Story({ id: 'tuesday' }).ledger({ inherited });
    assert.deepEqual([facts.length, facts[0].id, facts[1].id], [2001, said.id, `${heard.id}-500`]);
    assert.deepEqual([requests.length, requests[0].status], [501, 'open']);
  });

  it('tells the earlier exchanges first, with the lines of their own transcript', () => {
    const ledger = resumed(900);
    const { line } = ledger.requests[1].source;
    const { text } = checkpointOf(ledger, { mode: 'comprehensive' });
    assert.ok(line > 900);
    assert.match(text, new RegExp(`problem\\? \\[session monday L${line}\\]\n  - Agent: No, both [^]*582 rows`));
    assert.match(text, /Newer lines \(this session's, then higher L\) outrank older/);
  });
});
