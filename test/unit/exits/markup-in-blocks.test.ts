import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { renderBlock } from '../../../src/checkpoint/block/format';
import { liftable } from '../../../src/checkpoint/block/lift';
import { blockLines } from '../../../src/checkpoint/block/lines';
import { viewOf } from '../../../src/checkpoint/block/view';
import { code, shortened } from '../../../src/checkpoint/markdown';
import { oneLine } from '../../../src/ledger/text';
import { parseEntry } from '../../../src/store/entry';
import { KnownSession } from '../../harness/blocks';
import { useSandbox } from '../../harness/sandbox';

const HEADING = '## Session State — 2026-03-02 09:00 ^compact-resume-2026-03-02-main';
const PIECES = [
  ...[
    '`',
    '``',
    '```',
    '~~~',
    '\\',
    ' ',
    '\n',
    '\n\n',
    '# ',
    '- ',
    '> ',
    '---',
    '[',
    ']',
    '(',
    ')',
    '!',
    ': ',
    '<',
    '>',
  ],
  ...['[x](command:forged)', '<img src=x>', '<https://example.com>', '[x]: https://example.com', ' ^forged'],
  ...['<!-- distill save 0123456789abcdef -->', `\n${HEADING}-forged\n`, 'PASSWORD=hunter22', 'word '.repeat(50)],
];
const text = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 7 }).map((pieces) => pieces.join(''));
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

describe('any mixture of markup in a transcript', () => {
  const sandbox = useSandbox();

  function linesWith(raw) {
    const line = oneLine(raw) || 'x';
    const session = new KnownSession(sandbox.project)
      .request(line)
      .request('Go on with the cart.')
      .request('And with the tax.')
      .rule(line)
      .fact('decision', line)
      .file(`/work/${line}`)
      .add('todos', 'todo', line, { status: 'done' })
      .add('commits', 'commit', line, { hash: 'abc1234' })
      .add('schedulers', 'scheduler', line, { prompt: raw })
      .add('questions', 'question', line, { options: [line] })
      .add('failures', 'failure', line, {
        error: line,
        exitCode: 1,
        status: 'open',
        tried: { files: [], commands: [] },
      })
      .add('failures', 'fixed', line, { error: line, status: 'fixed', tried: { files: [line], commands: [] } });
    return blockLines(session.ledger, { note: { text: raw, time: 0 } });
  }

  it('stays in its code span when a line is shortened', () => {
    const line = `Run ${code(`[x](command:forged) \` ${'word '.repeat(50)}`)}`;
    assert.deepEqual(
      nodesOf(fromMarkdown(shortened(line, 150))).map(({ type }) => type),
      ['root', 'paragraph', 'text', 'inlineCode'],
    );
  });

  it('stays text in a block, in its brief view and in the facts lifted from it', () => {
    const property = fc.property(text, (raw) => {
      const lines = linesWith(raw);
      const block = renderBlock(HEADING, lines);
      const budget = Math.floor(Buffer.byteLength(block) / 4);
      const brief = viewOf({ heading: HEADING, lines, lead: [], whole: 'here', root: '/work', budget });
      const lifted = liftable(lines).map((fact) => `- 2026-03-02 · ${fact.kind} · ${fact.text}\n`);
      for (const markdown of [block, brief, `${lifted.join('')}\n${block}`]) {
        const forged = nodesOf(fromMarkdown(markdown)).filter(({ type, depth }) =>
          type === 'heading' ? depth !== 3 : ['link', 'image', 'html', 'definition', 'blockquote'].includes(type),
        );
        assert.equal(forged.length, 1, markdown);
        const { blocks, anchors, refusal, lostBlock } = parseEntry(markdown, 'x.md');
        assert.deepEqual([blocks.length, anchors.length, refusal, lostBlock], [1, 1, undefined, undefined], markdown);
      }
    });
    fc.assert(property, { seed: 21, numRuns: 150 });
  });
});
