import assert from 'node:assert/strict';
import fc from 'fast-check';
import { ledgerOf } from '../../../src/ledger';
import { outlasts } from '../../../src/ledger/rulebook';
import { Follower } from '../../../src/sessions/follower';
import { catchUpOutline, loadOutline } from '../../../src/sessions/outline';
import { readSession } from '../../../src/sessions/read';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';
import { asData } from './sample';

describe("The rules in a session's outline", () => {
  useSandbox();
  const turn = (words) => (transcript) => transcript.human(words).reply('Done.');
  const STEPS = {
    work: (transcript) => transcript.human('Fix the export.').edit('a.ts').bash('npm test', '3 passed').reply('Fixed.'),
    question: turn('Why is the header missing?'),
    commit: turn('Commit it.'),
    rule: turn('Never edit the vendor folder.'),
    queuedRule: (transcript) => transcript.human('Add a row.').queued('Answer in French.').reply('Fait.'),
    lift: turn('You can edit the vendor folder now.'),
    taskRule: turn("Rename the column. Don't commit yet."),
    bareSecret: turn('Always log in with Tr0ub4dor3x.'),
    naming: (transcript) => transcript.human('Show it.').bash('cat .env', 'DB_PASSWORD=Tr0ub4dor3x').reply('Shown.'),
    resume: turn('Go on from ^compact-resume-2026-01-05-export'),
    rewind: (transcript) => transcript.human('Never use tabs.').reply('Noted.').rewind().human('Go on.').reply('Yes.'),
  };
  let sessions = 0;

  /** The rules that the outline cached after `before` still gives after `after`, and the file. */
  async function fromOutline(before, after) {
    const transcript = turn('Build the export.')(new ClaudeTranscript({ id: `session-${sessions++}` }));
    for (const step of before) STEPS[step](transcript);
    const path = transcript.save();
    await new Follower({ path }).read();
    for (const step of after) STEPS[step](transcript);
    transcript.save();
    const outline = loadOutline({ path });
    const book = outline.rulebook;
    const holds = book && (await catchUpOutline({ path }, outline, (event) => outlasts(book, event)));
    return { path, rules: holds ? book.rules : undefined };
  }

  it('outlast ordinary turns', async () => {
    const { rules } = await fromOutline(['rule'], ['work', 'question', 'commit']);
    assert.deepEqual(
      rules.map(({ text }) => text),
      ['Never edit the vendor folder.'],
    );
  });

  it('are not given once a secret in one of them is named, or a block is resumed', async () => {
    assert.equal((await fromOutline(['bareSecret'], ['naming'])).rules, undefined);
    assert.equal((await fromOutline(['rule'], ['resume'])).rules, undefined);
    assert.equal((await fromOutline(['resume'], ['work'])).rules, undefined);
  });

  it('are those of a plain read whenever they are given', async () => {
    const steps = (maxLength) => fc.array(fc.constantFrom(...Object.keys(STEPS)), { maxLength });
    const agrees = fc.asyncProperty(steps(4), steps(2), async (before, after) => {
      const { path, rules } = await fromOutline(before, after);
      fc.pre(rules !== undefined);
      assert.deepEqual(rules, asData(ledgerOf((await readSession({ path }, { plain: true })).journal).rules));
    });
    await fc.assert(agrees, { seed: 6, numRuns: 60 });
  });
});
