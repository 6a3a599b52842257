import assert from 'node:assert/strict';
import { ledgerOf } from '../../../src/ledger';
import { Story, textsOf } from '../../harness/story';

const TASK = 'Fix the CSV export of invoices.';
const RULE = 'Never edit the generated client.';
const inForce = (story, additions?) => textsOf(story.ledger(additions).rules, 'active');

describe('standing rules', () => {
  for (const rule of [
    RULE,
    'Always run the linter before you commit.',
    'Don’t add new dependencies.',
    'Answer in French.',
    'Use pnpm, not npm.',
    'I prefer small commits.',
    'From now on, write the test first.',
  ]) {
    it(`quotes "${rule}" and keeps it through later tasks`, () => {
      const story = new Story().turn(`${TASK} ${rule}`).turn('Add a dark theme to the settings page.');
      assert.deepEqual(inForce(story), [rule]);
    });
  }

  for (const via of ['prompt', 'queued', 'refusal', 'answer']) {
    it(`hears a rule in a human message of the kind "${via}", and cites its line`, () => {
      const story = new Story().human(TASK).human(RULE, via);
      const [rule] = story.ledger().rules;
      assert.deepEqual([rule.text, rule.source.line, rule.source.quote], [RULE, story.line, RULE]);
    });
  }

  it('takes no request, question or complaint for a rule', () => {
    const story = new Story()
      .turn(TASK)
      .turn('Why does the build never finish?')
      .turn("I don't know what went wrong.")
      .turn('Thanks!');
    assert.deepEqual(inForce(story), []);
  });

  it('takes no rule from the agent, a tool, a file, a plan, a summary or a hook', () => {
    const story = new Story()
      .human(TASK)
      .run('cat NOTES.md', 0, RULE)
      .run('npm test', 1, RULE)
      .file('NOTES.md', 'created', RULE)
      .add({ kind: 'plan', text: `# Plan\n${RULE}`, approved: true })
      .add({ kind: 'subagent-started', id: 's', task: RULE })
      .add({ kind: 'subagent-ended', id: 's', findings: RULE })
      .add({ kind: 'compaction', trigger: 'auto', summary: RULE })
      .add({ kind: 'injected', text: `Session Distiller: ${RULE}` })
      .reply(RULE);
    assert.deepEqual(story.ledger().rules, []);
  });

  for (const [name, pasted] of Object.entries({
    'a code block': `\`\`\`\n${RULE}\n\`\`\``,
    'a quotation': `> ${RULE}`,
    'a checkpoint': `## Context Checkpoint\n- Agent: ${RULE}`,
  })) {
    it(`takes no rule from ${name} that the user pasted`, () => {
      assert.deepEqual(inForce(new Story().turn(`${TASK}\n\n${pasted}`)), []);
    });
  }

  it("takes no rule from a subagent's prompt, which another agent wrote", () => {
    assert.deepEqual(inForce(new Story({ parent: 'main' }).turn(RULE)), []);
  });

  it('ends a rule that is tied to a task once the user has moved on, and not before', () => {
    const story = new Story().human(`${TASK} Don't commit yet.`);
    assert.deepEqual(inForce(story), ["Don't commit yet."]);
    assert.equal(story.ledger().rules[0].scope, 'task');
    assert.deepEqual(inForce(story.reply('The export is fixed.')), ["Don't commit yet."]);
    assert.deepEqual(inForce(story.turn('Add a dark theme to the settings page.')), []);
  });

  for (const [rule, later] of [
    [RULE, 'You can edit the generated client now.'],
    ['Always run the linter.', 'Forget what I said about running the linter.'],
    ['Answer in French.', 'Answer in German.'],
    ['Always use npm.', 'Use pnpm instead of npm.'],
  ]) {
    it(`lets "${later}" revoke "${rule}", and no other rule`, () => {
      const story = new Story().turn(`${rule} Never push to main.`).turn(later);
      assert.deepEqual(textsOf(story.ledger().rules, 'revoked'), [rule]);
      assert.ok(inForce(story).includes('Never push to main.'));
    });
  }

  it('does not let the agent or a question revoke a rule', () => {
    const story = new Story()
      .turn(RULE, 'You can edit the generated client now.')
      .turn('Can we edit the generated client now?');
    assert.deepEqual(inForce(story), [RULE]);
  });

  it('lists a repeated rule once, under one id in every session', () => {
    const rules = new Story().turn(RULE).turn(TASK).turn(RULE).ledger().rules;
    const elsewhere = ledgerOf(new Story().turn(TASK).turn(RULE).journal('second')).rules;
    assert.equal(rules.length, 1);
    assert.equal(rules[0].id, elsewhere[0].id);
  });

  it('keeps an early rule through a thousand turns and their compactions', () => {
    const story = new Story().turn(RULE);
    for (let turn = 1; turn <= 1000; turn++) {
      story.turn(`Look at report ${turn} of the archive.`);
      if (turn % 100 === 0) story.add({ kind: 'compaction', trigger: 'auto', summary: 'Reports were read.' });
    }
    assert.deepEqual(inForce(story), [RULE]);
  });

  it("applies the user's additions and drops", () => {
    const story = new Story().turn(RULE);
    const ruleEdits = { added: [{ text: 'Tabs in Makefiles.', time: 1 }], dropped: [story.ledger().rules[0].id] };
    assert.deepEqual(inForce(story, { ruleEdits }), ['Tabs in Makefiles.']);
  });

  it("inherits a resumed session's rules with their sources, and can revoke them", () => {
    const inherited = new Story().turn(RULE).ledger();
    const story = new Story().turn(TASK);
    assert.deepEqual(ledgerOf(story.journal('second'), { inherited }).rules, inherited.rules);
    story.turn('You can edit the generated client now.');
    assert.deepEqual(textsOf(ledgerOf(story.journal('second'), { inherited }).rules, 'revoked'), [RULE]);
  });
});
