import assert from 'node:assert/strict';
import fc from 'fast-check';
import { claimsOf } from '../../../src/ledger/language/claims';
import { passagesOf } from '../../../src/ledger/language/passages';
import { statementsOf } from '../../../src/ledger/language/prompt';
import { Story, textsOf } from '../../harness/story';

describe("quoting an agent's message", () => {
  for (const [name, message, quoted] of [
    [
      'a short list with the words that introduce it',
      'The lock is needed because:\n\n1. two workers share the file\n2. a rename is not atomic on NFS',
      'The lock is needed because: two workers share the file; a rename is not atomic on NFS',
    ],
    [
      'what stands under a list item in brackets',
      'It now:\n- reads with:\n  - a 1 MB buffer\n  - no seeks\n- writes once',
      'It now: reads with (a 1 MB buffer; no seeks); writes once',
    ],
    [
      'a headline with its explanation',
      '**The cache key omits the locale.** Two languages get one page.',
      'The cache key omits the locale. Two languages get one page.',
    ],
    [
      'a sentence with the one that it leans on, across paragraphs',
      'The pool holds 4 connections.\n\nThat is why the fifth request waits.',
      'The pool holds 4 connections. That is why the fifth request waits.',
    ],
    [
      "a table's values with their columns",
      'Timings:\n| Step | Before | After |\n|---|---|---|\n| parse | 9 s | 2 s |',
      'Timings: parse: 9 s (Before), 2 s (After)',
    ],
    ['a yes that is the answer', 'Yes, but only on Windows machines.', 'Yes, but only on Windows machines.'],
    ['a command with its introduction', 'Recover with:\n```sh\nmake reset\n```', 'Recover with: `make reset`'],
  ]) {
    it(`keeps ${name}, also with CRLF`, () => {
      assert.deepEqual(textsOf(claimsOf(message)), [quoted]);
      assert.deepEqual(textsOf(claimsOf(message.replaceAll('\n', '\r\n'))), [quoted]);
    });
  }

  it('leaves out what the agent only says it will look at', () => {
    assert.deepEqual(claimsOf('Let me check how `openPool` works.\n\nNow update the tests.'), []);
  });

  it('leaves out praise, so that it is not taken for the answer', () => {
    const answer = 'Hooks cannot split a commit.';
    assert.deepEqual(textsOf(claimsOf(`Interesting idea. That's a useful distinction!\n\n${answer}`)), [answer]);
  });

  it('uses no word that the message does not have, whatever its Markdown', () => {
    const piece = fc.constantFrom(
      ...['\n', '\n', '\n- ', '\n  - ', '\n1. ', '\n## ', '\n```\n', '\n| ', ' | ', '**', '`', ': ', ':', '. ', '\n> '],
      ...[' alpha ', ' This ', ' beta ', ' 42 ', ' [gamma](delta.ts) '],
    );
    const property = fc.property(fc.array(piece, { maxLength: 80, size: 'max' }), (pieces) => {
      const message = pieces.join('');
      for (const { text, lead = '' } of passagesOf(message)) {
        assert.doesNotMatch(text + lead, /\n/);
        for (const word of `${lead} ${text}`.match(/[a-z]+/gi) ?? []) assert.ok(message.includes(word), word);
      }
    });
    fc.assert(property, { seed: 6, numRuns: 400 });
  });

  for (const [objection, reply] of [
    ['The total alone is rounded.', "You're right, I misread the code."],
    ['Are you sure?', 'Looking again, the total alone is rounded.'],
  ]) {
    it(`marks the answer before "${objection}" as disputed, and no other`, () => {
      const story = new Story()
        .turn('Where do taxes come from?', 'Taxes come from the `rates` table.')
        .turn('How are invoices rounded?', 'Invoices are rounded per line.')
        .turn(objection, reply);
      assert.deepEqual(textsOf(story.ledger().facts.filter((it) => it.disputed)), ['Invoices are rounded per line.']);
    });
  }
});

describe('reading a prompt', () => {
  const LOG = [
    '$ make deploy',
    '[12:00:01] uploading',
    'Avoid running two deploys at once.',
    '[12:00:09] waiting',
    'Error: lease expired',
  ].join('\n');
  const rulesIn = (prompt) => textsOf(new Story().turn(prompt).ledger().rules);

  it('takes no rule from the prose of a log that was pasted without a fence', () => {
    assert.deepEqual(rulesIn(`Why does this fail?\n${LOG}`), []);
  });

  it("keeps the user's own rule before, between and after logs", () => {
    const rules = [
      'Never deploy on your own.',
      "Please don't touch the lease file.",
      'Use pnpm, not npm.',
      'Answer in French.',
    ];
    assert.deepEqual(rulesIn(rules.join(`\n\n${LOG}\n\n`)), rules);
  });

  it('quotes a rule with the sentence that says what it is about', () => {
    const rule = 'The files in gen/ come from the schema. Never edit them.';
    assert.deepEqual(rulesIn(`Fix the build. ${rule}`), [rule]);
  });

  for (const [question, prompt, decision] of [
    [
      'Should the week start on Monday or Sunday?',
      'Monday. Then show the times in a table, with one row for each of the seven days.',
      'Should the week start on Monday or Sunday? → Monday.',
    ],
    [
      'Which do you prefer?\n1. Drop short rows\n2. Pad short rows',
      'The second one.',
      'Which do you prefer? Drop short rows; Pad short rows → The second one.',
    ],
    ['Should the week start on Monday or Sunday?', 'Add a dark theme.', undefined],
  ]) {
    it(`${decision ? 'keeps' : 'does not take'} "${prompt.slice(0, 17)}" as the answer to the question before it`, () => {
      const { facts } = new Story().turn('Print the week.', question).human(prompt).ledger();
      assert.deepEqual(
        textsOf(facts.filter(({ by, kind }) => by === 'user' && kind === 'decision')),
        decision ? [decision] : [],
      );
    });
  }

  it('keeps a remark about "it" with the sentence that names it', () => {
    const prompt = 'Add a CSV export. The auditors need it by Friday noon.';
    assert.deepEqual(textsOf(statementsOf(prompt)), [prompt]);
  });

  it('takes no rule from feedback on the result at hand', () => {
    for (const feedback of ['No, the button should stay as is.', "should be wider, don't wrap the label"]) {
      assert.deepEqual(rulesIn(feedback), []);
    }
  });

  it('keeps a rule that is typed directly above a log', () => {
    assert.deepEqual(rulesIn(`why does this fail?\nuse pnpm, not npm\n${LOG}`), ['use pnpm, not npm']);
  });

  it('does not take a list of terse rules for a log', () => {
    const lines = ['a few things', 'use pnpm, not npm', 'no semicolons', 'never edit dist/', 'ask before deleting'];
    assert.deepEqual(textsOf(statementsOf(lines.join('\n'))), lines);
  });

  it('tells "always" in an order from "always" in a bug report, in other languages too', () => {
    for (const rule of ['Usa siempre comillas simples.', 'コミット前に必ずテストを実行してください。']) {
      assert.deepEqual(rulesIn(rule), [rule]);
    }
    for (const report of ['La página siempre tarda un minuto.', 'ログイン後に必ず画面が固まります。']) {
      assert.deepEqual(rulesIn(report), []);
    }
  });
});

describe("reading a command's output", () => {
  it("gives the linter's own line rather than the summary after it", () => {
    const output = 'running lint\nsrc/pool.go:12:3: context is not passed on\n1 issue\nERROR task failed';
    const [failure] = new Story().human('Lint it.').run('make lint', 1, output).ledger().failures;
    assert.match(failure.error, /^src\/pool\.go:12:3: context is not passed on/);
  });

  it("does not count an experiment's commit among the project's", () => {
    const command = 'cd /tmp && git init probe && cd probe && git commit --allow-empty -m init';
    assert.deepEqual(new Story().run(command, 0, '[main (root-commit) 1a2b3c4] init').ledger().commits, []);
  });
});
