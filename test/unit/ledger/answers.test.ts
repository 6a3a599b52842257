import assert from 'node:assert/strict';
import { Story } from '../../harness/story';

describe('how a turn ends', () => {
  const statusAfter = (reply) =>
    new Story().turn('Which setting turns summaries on?', reply).ledger().requests[0].status;

  it('takes an answer that ends in a code block as an answer', () => {
    assert.equal(statusAfter('Put this in `settings.json`:\n```json\n{ "summaries": true }\n```\n'), 'done');
  });

  it('leaves the request open when the last message only announces work', () => {
    assert.equal(statusAfter('Let me look at the settings:'), 'open');
  });

  it('keeps the workaround with the obstacle that it gets round', () => {
    const reply = "The default cache folder is not writable. I'll use `CACHE=/var/cache/build` instead.";
    const { facts } = new Story().turn('Build the package for the release.', reply).ledger();
    assert.deepEqual(
      facts.filter(({ kind }) => kind === 'gotcha').map(({ text }) => text),
      [reply],
    );
  });
});
