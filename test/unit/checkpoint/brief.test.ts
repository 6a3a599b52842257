import assert from 'node:assert/strict';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { Story } from '../../harness/story';

const GOAL = 'Fix the CSV export of invoices.';
const textOf = (story, options = {}) => checkpointOf(story.ledger(), { mode: 'comprehensive', ...options }).text;
const subtaskOf = (story) => textOf(story).split('### Subtask Specifics')[1];
const says = (story, text) => story.add({ kind: 'reply', text });

function withChores(story, count) {
  for (let n = 0; n < count; n++) {
    story.human(`Move table t${n}a of schema s${n}b to shard h${n}c.`).file(`db/migration${n}.sql`);
    story.reply(`I chose index i${n}d instead of k${n}e because lookups took ${n + 100} ms.`);
  }
  return story;
}

describe('a checkpoint as a brief', () => {
  it('puts an answer under the question that it answers, at every budget', () => {
    const answer = 'Yes, since `flushRows` runs before the lock is released.';
    const story = withChores(new Story().turn(GOAL), 30).turn('Is the export safe under load?', answer);
    let shown = 0;
    for (let budget = 200; budget <= 1200; budget += 50) {
      const text = textOf(story, { budget });
      if (!text.includes('flushRows') && !text.includes('safe under load')) continue;
      assert.match(text, /^- User: Is the export safe under load\? \[L\d+\]\n {2}- Agent: .*flushRows/m);
      shown++;
    }
    assert.ok(shown > 0);
  });

  it("gives the plan's aim as the goal", () => {
    const plan = '# Stream the export\n## Goal\nWrite rows as they are read, so that memory stays flat.';
    const story = new Story().turn('What does the exporter do today?').human('Plan a fix.');
    const [goal] = textOf(story.add({ kind: 'plan', text: plan, approved: true })).split('### State of Play');
    assert.match(goal, /Approved plan: Stream the export.*\n- The plan's aim: Write rows as they are read/);
  });

  it('says whether the open request was begun', () => {
    const story = new Story().turn(GOAL).human('Make the importer accept semicolons.');
    assert.match(subtaskOf(story), /Do now: act on the user's last message/);
    assert.match(subtaskOf(story.file('src/importer.ts')), /Do now: finish what the user asked/);
  });

  it('says whether the approved plan was begun', () => {
    const story = new Story().turn(GOAL).file('notes.md').human('Plan the streaming, then build it.');
    story.add({ kind: 'plan', text: '# Stream the export', approved: true });
    assert.match(subtaskOf(story), /Do now: carry out the approved plan/);
    assert.match(subtaskOf(story.file('src/export.ts')), /Do now: finish the approved plan, whose edits have begun/);
  });

  it('says that the newest edits are unchecked and uncommitted, until they are not', () => {
    const story = new Story().human(GOAL).run('npm test').file('src/export.ts');
    assert.match(subtaskOf(story), /`src\/export.ts`\. No test, build, lint or commit has been seen since/);
    assert.match(subtaskOf(story.run('npm test')), /`src\/export.ts`\. No commit has been seen since/);
    assert.doesNotMatch(subtaskOf(story.run('git commit -am Fix', 0, '[main 1a2b3c4] Fix')), /Last edited/);
  });

  it('names the branch of the last commit where the session stands on another', () => {
    const story = new Story({ branch: 'main' }).human(GOAL).run('git -C ../fix commit -am Fix', 0, '[fix 1a2b3c4] Fix');
    assert.match(textOf(story), /branch `main` \(last commit on `fix`\)/);
  });

  it('gives the command to test with without the filter that would hide a failure', () => {
    const story = new Story().human(GOAL).run('npm test 2>&1 | tail -5', 0, '12 passed');
    assert.match(subtaskOf(story), /Test with: `npm test` /);
  });

  it("gives the agent's newest message as its last in minimal mode", () => {
    const story = says(
      new Story().turn(GOAL, 'The export quotes commas.').human('Now the importer.'),
      'It splits on tabs.',
    );
    assert.match(textOf(story, { mode: 'minimal' }), /The agent last said: It splits on tabs\./);
  });

  it('does not call edits uncommitted or untested after a command that may have done either', () => {
    const edited = () => new Story().human(GOAL).file('src/export.ts');
    assert.doesNotMatch(subtaskOf(edited().run('git commit -qam Fix')), /Last edited/);
    assert.doesNotMatch(subtaskOf(edited().run('./scripts/verify-all.sh')), /No test/);
  });

  it('keeps the lines of a command apart', () => {
    assert.match(
      subtaskOf(new Story().human(GOAL).run('cd web\nnpm test', 1, 'Error: no rows')),
      /Done when: `cd web; npm test`/,
    );
  });

  it('names a subagent only while it runs or once it has findings', () => {
    const story = new Story().human(GOAL).add({ kind: 'subagent-started', id: 's', task: 'Review the quoting' });
    assert.match(textOf(story), /still running when last seen: Review the quoting/);
    assert.doesNotMatch(textOf(story.add({ kind: 'subagent-ended', id: 's', findings: '' })), /Review the quoting/);
  });

  it('does not give a todo list that later requests have passed as work to do', () => {
    const story = new Story().human(GOAL).add({ kind: 'todos', items: [{ text: 'Quote commas', status: 'pending' }] });
    assert.match(subtaskOf(story), /To do: Quote commas/);
    assert.match(subtaskOf(story.reply('Done.')), /Unticked when the agent answered: Quote commas/);
    assert.match(subtaskOf(withChores(story, 3)), /Unticked on an old todo list: Quote commas/);
  });

  for (const group of ['(cd api && ruff check src/)', '{ cd api; ruff check src/; }', '( (ruff check src/) )']) {
    it(`lets a passing check settle its failure in ${group}`, () => {
      const story = new Story().human(GOAL).run(group, 1, 'E501 line too long');
      assert.match(textOf(story), /E501/);
      assert.doesNotMatch(textOf(story.run('ruff check src/')), /Failed when last run/);
    });
  }

  it('remembers a program that was missing, and not a slip in a one-off command', () => {
    const story = new Story().human(GOAL).run('csvlint out.csv', 127, 'sh: csvlint: command not found');
    const text = textOf(withChores(story.run('node -e "f("', 1, 'SyntaxError: missing )').reply('Done.'), 3));
    assert.match(text, /csvlint: command not found/);
    assert.doesNotMatch(text, /SyntaxError/);
  });

  it('keeps how the agent said it would go about the open request', () => {
    const approach =
      "I'll quote every cell, add a case for line breaks, run the whole suite, then update the open pull request.";
    const story = says(withChores(new Story().turn(GOAL), 60).human('Now the importer.'), approach);
    assert.ok(subtaskOf(says(story.file('src/importer.ts'), 'Running the suite:')).includes(approach));
  });

  it('marks an order that the user broke off', () => {
    const story = new Story().turn(GOAL).human('Can you rewrite the old exports too?').turn('Add a dark theme.');
    assert.match(textOf(story), /User \(interrupted\): Can you rewrite/);
  });

  it('quotes what an unchecked edit added', () => {
    const story = new Story().human(GOAL).file('src/export.ts', 'edited', 'cell = quote(cell);');
    assert.match(subtaskOf(story), /The last edit added `cell = quote\(cell\);`/);
  });

  it('does not call a run passed when a pipe hid its exit code', () => {
    const text = textOf(new Story().human(GOAL).run('npm test | tail -1', 0, 'Done in 3s'));
    assert.doesNotMatch(text, /Passed/);
    assert.match(text, /exit code hidden by a pipe: `npm test \| tail -1`/);
  });

  it('does not say that nothing is pending while the agent works on after its answer', () => {
    const story = new Story().human(GOAL).add({ kind: 'process-started', id: 'ci', command: 'npm run ci' });
    story.reply('The export is fixed, and CI is running.').add({ kind: 'process-ended', id: 'ci', exitCode: 1 });
    says(story.add({ kind: 'activity', state: 'busy' }), 'CI failed on Windows. Let me fix the line endings:');
    assert.doesNotMatch(subtaskOf(story), /No request is pending/);
    assert.match(subtaskOf(story), /CI failed on Windows/);
  });

  it('says that an offer still needs consent, until the user takes a side', () => {
    const offered = () => new Story().turn(GOAL, 'The fix is to quote every cell. Want me to do that?');
    assert.match(
      subtaskOf(offered().human('Since when is it broken?')),
      /no yes or no seen: The fix is to quote every cell\./,
    );
    for (const side of ['Yes, please.', 'No.']) assert.doesNotMatch(subtaskOf(offered().human(side)), /Offered/);
  });

  it('quotes a long open request whole where the budget has room', () => {
    const steps = Array.from({ length: 20 }, (_, n) => `Row ${n} has the total ${n * 7} in the second export.`);
    const subtask = subtaskOf(new Story().turn(GOAL).human(steps.join(' ')));
    for (const step of steps) assert.ok(subtask.includes(step), step);
  });

  it('leaves out the commentary of a finished turn, but not its obstacles', () => {
    const story = says(new Story().human(GOAL), 'The two exports are still open in the queue.');
    says(story, 'The queue cannot be paused from a script.').reply('Both exports were sent.');
    assert.doesNotMatch(textOf(story), /still open/);
    assert.match(textOf(story), /cannot be paused/);
  });

  it('names a call that the user rejected without a word', () => {
    const story = new Story().human(GOAL).add({ kind: 'refusal', call: 'git reset --hard' });
    assert.match(textOf(story), /rejected this call: `git reset --hard`/);
  });

  it('does not match a task to lines by a label that they lack', () => {
    const story = new Story().turn(GOAL).turn('Add a dark theme.', 'The colours live in `theme.css`.').turn('Thanks!');
    assert.doesNotMatch(textOf(story, { mode: 'focused', task: 'Guard against undefined.' }), /theme/);
  });

  for (const remark of [
    'Our auditors read every log line, so card numbers are a problem there.',
    'Ez a gép közös, a Docker démont hagyd békén.',
    'Tabs. Everywhere.',
  ]) {
    for (const mode of ['focused', 'comprehensive']) {
      it(`keeps "${remark}" through a long session in ${mode} mode, though no word marks it as a rule`, () => {
        const story = withChores(new Story().turn(GOAL).turn(remark, 'Understood.'), 80).human('Add a dark theme.');
        assert.ok(textOf(story, { mode }).includes(remark));
      });
    }
  }
});
