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

  for (const output of ['--- FAIL: TestTotals (0.00s)', 'FAILED tests/test_sum.py::test_tax', 'not ok 3 - totals']) {
    it(`sees "${output}" behind a pipe, and believes a plain exit code over it`, () => {
      const failures = (command) => new Story().human(GOAL).run(command, 0, `${output}\n`).ledger().failures;
      assert.equal(failures('make test 2>&1 | tail -5')[0].error, output);
      assert.deepEqual(failures('make test'), []);
    });
  }

  it('gives a check that failed twice once, whatever its flags', () => {
    const story = failing().run('cargo test -q', 101, 'error: one is left');
    assert.deepEqual(textOf(story).match(/Failed when last run: `.*?`/g), ['Failed when last run: `cargo test -q`']);
  });

  it('takes a bare "continue" for the open request once work comes of it', () => {
    const story = () => new Story().turn(GOAL, 'The plan is in `tasks.md`.').human('continue');
    assert.match(textOf(story().file('src/a.ts')), /Agent: The plan is in [^]*Do now: .* continue \[L/);
    assert.match(textOf(story().reply('Nothing is left.')), /No request is pending/);
  });

  it('gives a "yes" with the question that it answers', () => {
    const story = new Story().turn(GOAL, 'Want me to stream the rows?').human('yes, and add a test for the totals');
    assert.match(textOf(story), /totals \(in reply to: Want me to stream the rows\?\)/);
  });

  it('gives a number with the option that it picks', () => {
    const asked = 'There are two ways:\n\n1. Rebuild the index\n2. Clone anew\n\nWhich do you prefer?';
    const text = textOf(new Story().turn(GOAL, asked).human('2. it has happened twice now'));
    assert.match(text, /twice now \(in reply to: Which do you prefer\? 2: Clone anew\)/);
  });

  it('does not give a new request as the answer to an offer', () => {
    const offer = 'If you want, I can add a probe for streaming support.';
    for (const words of ["let's add streaming then", "ok, let's build the importer in this repo"]) {
      const text = textOf(new Story().turn(GOAL, offer).human(words));
      assert.ok(text.includes(`: ${words} [L`), text);
      assert.doesNotMatch(text, /→|in reply to/);
    }
  });

  it('drops what the agent was doing once it has said three things more, and keeps its findings', () => {
    const story = new Story().human(GOAL);
    const say = (text) => story.add({ kind: 'reply', text }).run('ls');
    say('The export goes through `writeCell` and `flushRows` in that order.');
    say('Still waiting for the `export_worker` process to report on batch 17.');
    say('The driver cannot stream more than 64 rows, so `flushRows` has to page.');
    assert.match(textOf(story), /export_worker/);
    for (const name of ['quoteCell', 'sumRows', 'openSpool']) say(`\`${name}\` has 12 callers in \`src/io.ts\`.`);
    assert.doesNotMatch(textOf(story), /export_worker/);
    assert.match(textOf(story), /cannot stream/);
  });

  it('names the branch that git last switched to', () => {
    const story = new Story({ branch: 'main' }).human(GOAL);
    story.run('gh pr checkout 36', 0, "Switched to a new branch 'fix/quotes'\n");
    assert.match(textOf(story), /last switched to branch `fix\/quotes` \(recorded as `main`\)/);
    assert.match(textOf(story.run('git switch main', 0, "Switched to branch 'main'")), /branch `main`\. /);
  });

  it('does not list a path as deleted once a command has made it again', () => {
    const story = new Story().human(GOAL).run('git rm -f vendor/csv old.ts');
    const { files } = story.run('git submodule add ../csv.git vendor/csv').run('git add old.ts').ledger();
    assert.deepEqual(Object.fromEntries(files.map(({ text, action }) => [text, action])), {
      '/repo/old.ts': 'deleted',
      '/repo/vendor/csv': 'edited',
    });
  });

  it('drops an offer whose command the user has since run', () => {
    const story = () => new Story().turn(GOAL, 'Want me to run `git gc` now?');
    assert.match(textOf(story().turn('What does it cost?', 'A minute.')), /Offered/);
    assert.doesNotMatch(textOf(story().turn('git gc gave a bad tree error', 'The index is stale.')), /Offered/);
  });

  it('keeps an earlier plan apart from the approved one', () => {
    const plan = (name) => ({
      kind: 'plan',
      approved: true,
      text: `# ${name}\n\nGoal: ${name} support.\n\n- Read \`${name}.ts\` in blocks of 512 bytes`,
    });
    const text = textOf(new Story().human(GOAL).add(plan('tar')).reply('OK.').human('Next one.').add(plan('zip')));
    assert.match(text, /From an earlier plan:\n(?:- .*tar.*\n)+\nThe approved plan:\n(?:- .*zip.*\n)+\n/);
  });

  it('waits for the user once the agent has asked, though no end of its turn is marked', () => {
    const text = 'The fix is to quote every cell in `writeCell`. Want me to fix this?';
    const checkpoint = textOf(new Story().turn(GOAL).human('Find the fix.').add({ kind: 'reply', text }));
    assert.match(checkpoint, /Waiting for the user: Want me to fix this\?/);
    assert.doesNotMatch(checkpoint, /Do now/);
  });

  for (const [before, lines] of [
    [0, 200],
    [1400, 20],
    [1400, 200],
    [2500, 60],
  ]) {
    it(`finds the closing question after ${before} characters and ${lines} lines of code`, () => {
      const code = `\`\`\`ts\n${'const cell = quote(cell);\n'.repeat(lines)}\`\`\``;
      const answer = `${'It works. '.repeat(before / 10)}\n${code}\n${'It is short. '.repeat(100)}\nShall I push it?`;
      assert.equal(new Story().turn(GOAL, answer).ledger().questions[0].text, 'Shall I push it?');
    });
  }

  it('does not give a check as running once it has been run again, unless it watches', () => {
    const running = (command) =>
      new Story().human(GOAL).add({ kind: 'process-started', id: '1', command }).run(`mise exec -- ${command}`).ledger()
        .processes;
    assert.equal(running('go test ./csv').length, 0);
    assert.equal(running('go test ./csv -watch').length, 1);
  });

  it("takes a quiet commit's hash from the log after it, or says that there is none", () => {
    const commit = 'git commit -q -m "Quote every cell"';
    const after = (command, output) => textOf(new Story().human(GOAL).run(command, 0, output));
    assert.match(
      after(`${commit} && git log --oneline -1`, '1a2b3c4 (HEAD -> main) Quote every cell\n'),
      /Commits: `1a2b3c4` Quote every cell/,
    );
    assert.doesNotMatch(after(`${commit}; git log --oneline -1`, '9f8e7d6 Add the exporter\n'), /9f8e7d6/);
    assert.match(after(commit, ''), /a commit that printed no hash \(`Quote every cell`\)/);
  });

  it('does not say that nothing was built after a package script ran', () => {
    assert.doesNotMatch(textOf(new Story().human(GOAL).file('src/a.ts').run('pnpm bundle')), /No test, build/);
  });

  it('takes no deletion from a command that was aborted', () => {
    assert.deepEqual(new Story().human(GOAL).run('rm .git/index.lock', null, 'aborted by user').ledger().files, []);
  });

  it('gives the rest of a long open request beside the task', () => {
    const points = Array.from({ length: 44 }, (_, n) => `The handler h${n}a leaks socket s${n}b on abort.`);
    const story = new Story().turn(GOAL).human(`Here is the review. ${points.join(' ')}`);
    assert.match(textOf(story), /More of the open request:\n(?:- .*\n)*- .*h30a/);
  });

  it('names the files that were read for the open request', () => {
    const story = new Story().human(GOAL).file('src/old.ts', 'read').reply('Looked.');
    assert.match(textOf(story.human('Now the header.').file('src/head.ts', 'read')), /Read for it: `src\/head.ts` \[/);
  });

  it('warns of commits that an amend or a rebase may have replaced', () => {
    const story = new Story().human(GOAL).run('git commit -m Quote', 0, '[main 1a2b3c4] Quote');
    assert.doesNotMatch(textOf(story.run('git rebase --abort')), /replaced/);
    story.run('git commit -m Comma', 0, '[main 2b3c4d5] Comma');
    story.run('git commit --amend -m Commas', 0, '[main 5d6e7f8] Commas');
    assert.match(
      textOf(story),
      /Commits: `1a2b3c4`.*\n.* replaced by `git commit --amend`: `2b3c4d5`.*\n- Commits: `5d6e7f8`/,
    );
    assert.match(textOf(story.run('git rebase main')), /perhaps replaced by `git rebase`: `1a2b3c4`.*`5d6e7f8`/);
  });

  it('gives a command in a sub-folder as it is run from the project', () => {
    const story = new Story().human(GOAL).run('cd /repo/packages/csv && npm test', 1, '1 failed');
    assert.match(textOf(story), /Done when: `cd \.\/packages\/csv && npm test` passes/);
  });

  it("does not take an earlier session's line numbers for this one's", () => {
    const earlier = new Story({ id: 'earlier' });
    for (let n = 0; n < 9; n++) earlier.turn(`Step ${n}.`);
    const { commits } = earlier.run('git commit -m Quote', 0, '[old 1a2b3c4] Quote').ledger();
    const story = new Story({ branch: 'main' }).human(GOAL);
    story.add({ kind: 'todos', items: [{ text: 'Quote the header', status: 'pending' }] });
    story.run('git switch new', 0, "Switched to branch 'new'").run('git rebase main');
    const { text } = checkpointOf(story.ledger({ inherited: { commits } }), { mode: 'comprehensive' });
    for (const words of ['To do: Quote the header', 'last switched to branch `new`', 'perhaps replaced by'])
      assert.ok(text.includes(words), text);
  });

  it('takes a lone prompt that reads as a rule for the goal once it is worked on', () => {
    const story = new Story().human('Only ever write under `local/`, never outside it.');
    assert.equal(story.ledger().goal, undefined);
    assert.match(story.file('local/main.rs').ledger().goal.text, /^Only ever write/);
  });
});
