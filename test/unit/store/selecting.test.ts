import assert from 'node:assert/strict';
import { SECTION } from '../../../src/checkpoint/block/format';
import { liftable } from '../../../src/checkpoint/block/lift';
import { blockLines } from '../../../src/checkpoint/block/lines';
import { openSession } from '../../../src/workflows/open';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';

describe('what a block takes from a conversation', () => {
  const sandbox = useSandbox();
  const start = () => new ClaudeTranscript({ cwd: sandbox.project });
  const linesOf = async (transcript) => blockLines((await openSession({ path: transcript.save() })).ledger, {});
  const textOf = (lines, section) => lines.flatMap((line) => (line.section === section ? line.text : [])).join('\n');

  it('lifts a decision, a cause and a measurement, but no guess or status report', async () => {
    const transcript = start()
      .human('Find out why the export is slow.')
      .reply('The root cause is a missing index on `orders.day`. Maybe the problem is the disk as well.')
      .human('Make it faster.')
      .reply('I chose a partial index over a full one. The export takes 340 ms. All 12 tests pass. The header stays.');
    assert.deepEqual(
      liftable(await linesOf(transcript)).map(({ kind, text }) => `${kind}: ${text.replace(/^.*?: /, '')}`),
      [
        'Gotcha: The root cause is a missing index on `orders.day`.',
        'Decision: I chose a partial index over a full one.',
        'Number: The export takes 340 ms.',
      ],
    );
  });

  it('gives as next only what the last answer left to do', async () => {
    const transcript = start()
      .human('Add the column.')
      .reply('Added it. The next step is to run `npm run migrate` on staging.')
      .human('I ran the migration, now update the form.')
      .reply('Updated it. The next step is to translate the labels in `locales/fr.json`.');
    const next = textOf(await linesOf(transcript), SECTION.next);
    assert.deepEqual([next.includes('locales/fr.json'), next.includes('migrate')], [true, false]);
  });
});
