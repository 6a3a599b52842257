import assert from 'node:assert/strict';
import { SECTION } from '../../../src/checkpoint/block/format';
import { liftable } from '../../../src/checkpoint/block/lift';
import { blockLines } from '../../../src/checkpoint/block/lines';
import { overtakenIn } from '../../../src/checkpoint/block/measures';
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

  it('takes no option, next step or report of an edit for a decision', async () => {
    const transcript = start()
      .human('Make the export faster.')
      .say('I can read the totals from `orders` instead of looping through the items.')
      .say('The fix is simple: use `stream` instead of `readAll` in the writer.')
      .say('I chose a cursor instead of offsets for the long tables.')
      .edit('writer.ts')
      .reply('Updated `writer.ts` to use the shared pool instead of its own connection.');
    assert.match(textOf(await linesOf(transcript), SECTION.decisions), /^- Agent said: I chose a cursor.*$/);
  });

  it('has a figure overtaken only by one of the same thing', () => {
    const pairs = [
      ['The export takes 340 ms.', 'The export took 2 seconds.', true],
      ['The export takes 340 ms.', 'The export went from 340 ms to 90 ms with the index.', true],
      ['All 40 tests pass with 100% branch coverage.', 'The project is at 68 tests with 99% coverage.', true],
      ['The export takes 340 ms.', 'With the pool, the export now finishes in 90 ms.', true],
      ['The export needs 340 ms.', 'Export latency is 90 ms, down from 340ms.', true],
      ['The export takes 340 ms.', 'With the debug flag, the export takes 900 ms.', false],
      ['Coverage of the parser is 80%.', 'Coverage of the lexer went from 80% to 95%.', false],
      ['The export takes 340 ms.', 'The import went from 340 ms to 90 ms.', false],
      ['With the index, the export takes 340 ms.', 'With the pool, the export takes 90 ms.', false],
      ['The export takes 340 ms.', 'The import takes 90 ms.', false],
      ['The export takes 340 ms.', 'The export takes 90 MB.', false],
      ['The export takes 340 ms on Linux.', 'The export now takes 90 ms on Windows.', false],
      ['Exporting 1 file takes 3 seconds.', 'Exporting 5 files takes 9 seconds.', false],
      ['Before, the export took 340 ms.', 'The export takes 90 ms.', false],
      ['It takes 340 ms.', 'It takes 90 ms.', false],
    ];
    for (const [first, second, isOvertaken] of pairs)
      assert.deepEqual([...overtakenIn([first, second])], isOvertaken ? [0] : [], second);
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
