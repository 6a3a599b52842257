import assert from 'node:assert/strict';
import { fold, ledgerOf, startJournal } from '../../../src/ledger';
import { Story, textsOf } from '../../harness/story';

const EXPORT = 'Fix the CSV export of invoices.';
const THEME = 'Add a dark theme to the settings page.';
const ERROR = 'AssertionError: expected 3 rows but got 2';
const statuses = (story) => story.ledger().requests.map(({ status }) => status);
const failures = (story, additions?) => story.ledger(additions).failures.map(({ status }) => status);

describe('requests', () => {
  it('is open while the agent works, and done with its outcome when the turn ends', () => {
    const story = new Story().human(EXPORT).add({ kind: 'reply', text: 'The writer drops a row.' }).file('csv.ts');
    assert.deepEqual(statuses(story), ['open']);
    const [request] = story.reply('The export now quotes commas.').ledger().requests;
    assert.deepEqual([request.status, request.outcome.text], ['done', 'The export now quotes commas.']);
  });

  it('stays open when the last message only announces work', () => {
    assert.deepEqual(statuses(new Story().turn(EXPORT, 'Let me look at the writer first.')), ['open']);
  });

  it('is superseded when the user breaks it off for something else', () => {
    assert.deepEqual(statuses(new Story().human(EXPORT).file('csv.ts').human(THEME)), ['superseded', 'open']);
  });

  it('stays open through "continue" and a queued message', () => {
    const story = new Story().human(EXPORT).file('csv.ts').human('continue').human(THEME, 'queued');
    assert.deepEqual(textsOf(story.ledger().requests, 'open'), [EXPORT, THEME]);
  });

  it('reads "yes" as a request for what the agent offered, and thanks as none', () => {
    const story = new Story().turn(EXPORT, 'It is fixed. Shall I add a regression test?').human('yes');
    assert.match(textsOf(story.ledger().requests, 'open')[0], /regression test/);
    assert.deepEqual(statuses(new Story().turn(EXPORT).human('Thanks!')), ['done']);
  });

  it('takes the first real request for the goal, not a greeting', () => {
    assert.equal(new Story().turn('hi', 'Hello.').turn(EXPORT).turn(THEME).ledger().goal.text, EXPORT);
  });

  it('keeps a question with its options until it is answered', () => {
    const story = new Story().human(EXPORT).add({ kind: 'question', text: 'Which mark?', options: ['Comma', 'Tab'] });
    assert.deepEqual(story.ledger().questions[0].options, ['Comma', 'Tab']);
    assert.deepEqual(story.human('Tab', 'answer', 'Which mark?').ledger().questions, []);
  });
});

describe('failures', () => {
  const failing = () => new Story().human(EXPORT).run('npm test', 1, `> mocha\n${ERROR}\n`);

  it('keeps the command, the exit code and the error of an open failure', () => {
    const [{ text, exitCode, error, status }] = failing().ledger().failures;
    assert.deepEqual([text, exitCode, status], ['npm test', 1, 'open']);
    assert.ok(error.includes(ERROR));
  });

  it('is fixed by a passing run, with the files changed in between', () => {
    const [failure] = failing().file('csv.ts').run('npm test').file('later.ts').ledger().failures;
    assert.deepEqual([failure.status, failure.tried.files], ['fixed', ['/repo/csv.ts']]);
  });

  it("is not fixed by the agent's word, another check, a part of the suite or a run with no exit code", () => {
    const story = failing().run('npm run lint').run('npm test -- theme.test.ts').run('npm test', null);
    assert.deepEqual(failures(story.reply('All tests pass now.')), ['open']);
  });

  it('is open again when the check fails after it had passed', () => {
    const story = failing().run('npm test').run('npm test', 1, ERROR);
    assert.deepEqual(textsOf(story.ledger().failures, 'open'), ['npm test']);
  });

  it('sees failed tests behind a pipe that hides the exit code', () => {
    const story = new Story().human(EXPORT).run('npm test 2>&1 | tail -5', 0, 'Tests: 2 failed, 7 passed, 9 total');
    assert.deepEqual(failures(story), ['open']);
  });

  it('does not count a search that found nothing', () => {
    assert.deepEqual(failures(new Story().human(EXPORT).run('grep -r needle src', 1)), []);
  });

  it("is fixed by the user's later run in a terminal, but not by an earlier one", () => {
    const passed = (time) => ({
      terminal: [{ kind: 'command', command: 'npm test', exitCode: 0, output: '', line: 1, time }],
    });
    assert.deepEqual(failures(failing(), passed(1)), ['open']);
    assert.deepEqual(failures(failing(), passed(1e9)), ['fixed']);
  });
});

describe('the work of a session', () => {
  it('lists each changed file once, apart from reads and scratch files', () => {
    const story = new Story().human(EXPORT).file('a.ts', 'created').file('a.ts').file('a.ts', 'read');
    const ledger = story.file('b.ts', 'deleted').file('c.ts', 'read').file('/tmp/try.py', 'created').ledger();
    assert.deepEqual(
      ledger.files.map(({ text, action }) => `${action} ${text}`),
      ['created /repo/a.ts', 'deleted /repo/b.ts'],
    );
    assert.deepEqual([textsOf(ledger.reads), textsOf(ledger.scratch)], [['/repo/c.ts'], ['/tmp/try.py']]);
  });

  it('records a commit that git made, and none that was only read or claimed', () => {
    const story = new Story()
      .human(EXPORT)
      .run('git log --oneline', 0, '9f8e7d6 Older work')
      .run('git commit -m "Quote commas"', 0, '[main 1a2b3c4] Quote commas\n 1 file changed')
      .reply('I also committed 5d6e7f8.');
    assert.deepEqual(
      story.ledger().commits.map(({ hash, text }) => `${hash} ${text}`),
      ['1a2b3c4 Quote commas'],
    );
  });

  it('lists only the processes and schedulers that have not ended', () => {
    const { processes, schedulers } = new Story()
      .add({ kind: 'process-started', id: 'a', command: 'npm run dev' })
      .add({ kind: 'process-started', id: 'b', command: 'npm run build' })
      .add({ kind: 'process-ended', id: 'b', exitCode: 0 })
      .add({ kind: 'scheduler-started', id: 'c', prompt: 'Check the deploy.', timing: '*/5 * * * *' })
      .ledger();
    assert.deepEqual(textsOf(processes), ['npm run dev']);
    assert.deepEqual([schedulers[0].text, schedulers[0].prompt], ['*/5 * * * *', 'Check the deploy.']);
  });

  it("quotes the agent's decision as the agent's", () => {
    const decision = 'I chose streaming instead of buffering because the file can exceed 2 GB.';
    const facts = new Story().turn(EXPORT, decision).ledger().facts;
    assert.equal(facts.find(({ text }) => text === decision).by, 'agent');
  });

  it("lets context use fall at a compaction, as an estimate until the agent's next figure", () => {
    const story = new Story().add({ kind: 'usage', used: 150_000 });
    const use = () => [story.ledger().context.used, story.ledger().context.estimated];
    story.add({ kind: 'compaction', trigger: 'auto', after: 3000 });
    assert.deepEqual(use(), [3000, true]);
    story.add({ kind: 'usage', used: 21_000 });
    assert.deepEqual(use(), [21_000, false]);
  });
});

describe('rewinds and saved state', () => {
  const start = () => new Story().human(`${EXPORT} Never edit the generated client.`).run('npm test', 1, ERROR);
  const detour = (story) =>
    story
      .human('You can edit the generated client now. Always use tabs.')
      .file('client.ts')
      .run('npm test')
      .add({ kind: 'todos', items: [{ text: 'Regenerate', status: 'pending' }] })
      .reply('I chose tabs instead of spaces because the linter wants them.');
  const known = ({ rules, requests, files, failures, todos, facts }) => [
    rules,
    requests,
    files,
    failures,
    todos,
    facts,
  ];

  it('forgets a rewound branch, and restores what that branch had revoked or fixed', () => {
    const rewound = detour(start()).add({ kind: 'retraction', from: start().line + 1 });
    assert.notDeepEqual(known(detour(start()).ledger()), known(start().ledger()));
    assert.deepEqual(known(rewound.ledger()), known(start().ledger()));
  });

  it('gives the same ledger when its state goes through JSON after every event', () => {
    const story = detour(start());
    let journal = startJournal('agent', 'first');
    for (const event of story.events) {
      fold(journal, event);
      journal = JSON.parse(JSON.stringify(journal));
    }
    const plain = (ledger) => JSON.parse(JSON.stringify(ledger));
    assert.deepEqual(plain(ledgerOf(journal)), plain(story.ledger()));
  });
});
