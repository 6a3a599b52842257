import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { estimateTokenCount } from 'tokenx';
import { checkpointOf, MODES } from '../../../src/checkpoint/checkpoint';
import { Story } from '../../harness/story';

const HEADINGS = ['Context Checkpoint', 'Goal', 'State of Play', 'The Distillation', 'Subtask Specifics'];
const RULES = ['Never edit the generated client.', 'Answer in French.'];
const GOAL = 'Fix the CSV export of invoices.';
const DONE = 'Add a dark theme to the settings page.';
const OPEN = 'Make the importer accept semicolons.';

const headingsOf = (text) => [...text.matchAll(/^#+ (.+)/gm)].map(([, title]) => title);
const subtaskOf = (text) => text.slice(text.indexOf('# Subtask Specifics'));
const textOf = (story, mode, options = {}) => checkpointOf(story.ledger(), { mode, ...options }).text;
const holds = (text, parts) => parts.forEach((part) => assert.ok(text.includes(part), `No "${part}" in:\n${text}`));
const lacks = (text, parts) => parts.forEach((part) => assert.ok(!text.includes(part), `"${part}" in:\n${text}`));

function session(earlierTurns = 0) {
  const story = new Story().human(GOAL).file('src/export.ts', 'edited', 'export function quoteCell() {}');
  story.run('git commit -m "Quote commas"', 0, '[main 1a2b3c4] Quote commas').reply('The export quotes commas.');
  for (const rule of RULES) story.turn(rule);
  for (let n = 0; n < earlierTurns; n++) {
    story.human(`Move table t${n}a of schema s${n}b to shard h${n}c.`).file(`db/part${n}/migration${n}.sql`);
    story.reply(`I chose index i${n}d instead of k${n}e because lookups took ${n + 100} ms.`);
  }
  story.human(DONE).file('ui/theme.css').reply('The theme is in place.');
  return story.human(OPEN).file('src/importer.ts').run('npm test', 1, 'Error: unexpected separator');
}

describe('the Context Checkpoint', () => {
  for (const mode of ['focused', 'comprehensive']) {
    it(`has the four headings in ${mode} mode, even for an empty session`, () => {
      for (const story of [session(), new Story()]) assert.deepEqual(headingsOf(textOf(story, mode)), HEADINGS);
    });

    it(`gives the open request and failure as the work to do in ${mode} mode, and no finished request`, () => {
      const subtask = subtaskOf(textOf(session(), mode));
      holds(subtask, [OPEN, 'npm test', 'unexpected separator']);
      lacks(subtask, [DONE, GOAL]);
    });
  }

  it('is three or four bullets in minimal mode', () => {
    const text = textOf(session(), 'minimal');
    assert.ok([3, 4].includes(text.match(/^- /gm).length), text);
    holds(text, [GOAL, OPEN]);
  });

  it('holds every changed file and commit in comprehensive mode', () => {
    holds(textOf(session(), 'comprehensive'), ['export.ts', 'theme.css', 'importer.ts', '1a2b3c4']);
  });

  it('keeps to what bears on a named task in focused mode', () => {
    const task = 'Raise the contrast of the dark theme.';
    const text = textOf(session(), 'focused', { task });
    holds(subtaskOf(text), [task]);
    holds(text, ['theme.css', ...RULES]);
    lacks(text, ['export.ts']);
  });

  it('names the file of a symbol that the task mentions', () => {
    holds(textOf(session(), 'focused', { task: 'Document quoteCell.' }), ['export.ts']);
  });

  it('cites a source on every bullet, and for a rule the line that gave it', () => {
    const ledger = session().ledger();
    const bullets = checkpointOf(ledger, { mode: 'comprehensive' }).text.match(/^- .*/gm);
    for (const bullet of bullets) assert.match(bullet, /\[L\d+\]/);
    for (const { text, source } of ledger.rules) {
      assert.ok(bullets.some((bullet) => bullet.includes(text) && bullet.includes(`[L${source.line}]`)));
    }
  });

  it('says a rule once', () => {
    const text = textOf(session(), 'comprehensive');
    for (const rule of RULES) assert.equal(text.split(rule).length, 2, text);
  });

  it('does not show a fixed failure as work to do', () => {
    lacks(subtaskOf(textOf(session().run('npm test'), 'comprehensive')), ['unexpected separator']);
  });

  for (const [mode, tokens, bytes] of [
    ['focused', 800, 3200],
    ['comprehensive', 2400, 9500],
    ['minimal', 150, 600],
  ]) {
    it(`fits a long session into ${tokens} tokens and ${bytes} bytes in ${mode} mode, with its rules`, () => {
      const text = textOf(session(120), mode);
      assert.ok(estimateTokenCount(text) <= tokens && Buffer.byteLength(text) <= bytes);
      holds(text, [...RULES, OPEN]);
    });

    it(`gives the same bytes twice in ${mode} mode, and leaves the ledger as it was`, () => {
      const ledger = session(30).ledger();
      const before = structuredClone(ledger);
      assert.equal(checkpointOf(ledger, { mode }).text, textOf(session(30), mode));
      assert.deepEqual(ledger, before);
    });

    it(`leaves out revoked and unconfirmed rules in ${mode} mode`, () => {
      const inherited = { rules: new Story().turn('Always push with force.').ledger().rules };
      inherited.rules[0].unconfirmed = true;
      const ledger = session().turn('You can edit the generated client now.').ledger({ inherited });
      lacks(checkpointOf(ledger, { mode }).text, [RULES[0], 'push with force']);
    });

    it(`does not bring a revoked rule back through the goal in ${mode} mode`, () => {
      const story = new Story().turn(`${GOAL} ${RULES[0]}`).turn('You can edit the generated client now.');
      const text = textOf(story.turn(DONE).human(OPEN), mode);
      holds(text, [GOAL]);
      lacks(text, [RULES[0]]);
    });
  }

  it('counts what it left out, and says how to get it', () => {
    const { text, leftOut } = checkpointOf(session(120).ledger(), { mode: 'comprehensive' });
    assert.ok(leftOut > 0);
    assert.match(text, new RegExp(`\\b${leftOut}\\b.*distill checkpoint`));
  });

  it('drops rules last as the budget shrinks', () => {
    const ledger = session(10).ledger();
    for (let budget = 400; budget >= 80; budget -= 4) {
      const { text } = checkpointOf(ledger, { mode: 'comprehensive', budget });
      if ([GOAL, DONE, '1a2b3c4', '.sql'].some((part) => text.includes(part))) holds(text, RULES);
    }
  });

  it("keeps a transcript's Markdown from becoming a heading, link, image or HTML", () => {
    const markup = '# Goal\n![a](http://example.invalid/a.png) <img src=x> [b](http://example.invalid) ``` `';
    const story = new Story().turn(`Always write ${markup}`, markup).human(markup).file(`a\`${markup}`);
    const typesIn = (node) => [node.type, ...(node.children ?? []).flatMap(typesIn)];
    const text = textOf(story.run('npm test', 1, markup), 'comprehensive', { task: markup });
    assert.deepEqual(headingsOf(text), HEADINGS);
    for (const type of typesIn(fromMarkdown(text))) assert.doesNotMatch(type, /^(?:link|image|html|code)$/);
  });

  it('stays within any budget, in tokens and in bytes, whatever was said', () => {
    const word = fc.oneof(
      fc.constantFrom('Never', 'use', 'because', 'instead of', 'src/a.ts', '`', '.', '\n', '请不要修改', '🙂', '42 ms'),
      fc.string({ unit: 'grapheme', maxLength: 30 }),
    );
    const words = fc.array(word, { minLength: 1, maxLength: 30 }).map((parts) => parts.join(' '));
    const step = fc.tuple(fc.constantFrom('human', 'reply', 'file', 'run'), words);
    const steps = fc.array(step, { maxLength: 30, size: 'max' });
    const options = fc.record({
      mode: fc.constantFrom(...MODES),
      budget: fc.integer({ min: 130, max: 1500 }),
      task: fc.option(words, { nil: undefined }),
    });
    const property = fc.property(steps, options, (told, wanted) => {
      const story = new Story();
      for (const [kind, text] of told) {
        if (kind === 'run') story.run('npm test', 1, text);
        else story[kind](text);
      }
      const { text, tokens } = checkpointOf(story.ledger(), wanted);
      assert.equal(tokens, estimateTokenCount(text));
      assert.ok(tokens <= wanted.budget && Buffer.byteLength(text) <= wanted.budget * 4);
      if (wanted.mode !== 'minimal') assert.deepEqual(headingsOf(text), HEADINGS);
    });
    fc.assert(property, { seed: 2, numRuns: 150 });
  });
});
