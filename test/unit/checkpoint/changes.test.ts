import assert from 'node:assert/strict';
import fc from 'fast-check';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { placesOf } from '../../../src/checkpoint/file-tree';
import { Story } from '../../harness/story';

const textOf = (story, options = {}) => checkpointOf(story.ledger(), { mode: 'comprehensive', ...options }).text;
const changed = (...paths) => paths.reduce((story, path) => story.file(path), new Story().human('Round the tax.'));

describe("a checkpoint's list of changes", () => {
  it('names each folder once, and cites the newest change', () => {
    const story = changed(
      ...['src/tax.ts', 'src/sum.ts', 'test/tax.ts', 'README.md'].map((it) => `packages/billing/${it}`),
    );
    const files = '`test/tax.ts`, `README.md`; `src/`: `tax.ts`, `sum.ts`';
    const { line } = story.ledger().files.at(-1).source;
    assert.ok(textOf(story).includes(`- Changed in \`packages/billing/\`: ${files} [L${line}]\n`), textOf(story));
  });

  it('cuts any path into pieces that spell it', () => {
    const part = fc.constantFrom('/', '\\', 'a', 'ab', 'C:', 'a-long-folder-name/', '.ts');
    const path = fc.array(part, { minLength: 1, maxLength: 9 }).map((parts) => parts.join(''));
    const property = fc.property(fc.array(path, { maxLength: 20 }), (paths) => {
      const spelt = [...placesOf(paths)].map(([, { root = '', folder = '', name }]) => root + folder + name);
      assert.deepEqual(spelt.sort(), [...new Set(paths)].sort());
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  it('finds the files of a folder that the task names', () => {
    const story = changed('ledger/tax.ts', 'ledger/sum.ts', 'web/page.ts').reply('Done.');
    const text = textOf(story, { mode: 'focused', task: 'Document the ledger.' });
    assert.ok(text.includes('sum.ts') && !text.includes('page.ts'), text);
  });

  it('gives a small budget the newest commits and no marks, and a large one everything', () => {
    const story = new Story().human('Round the tax.').file('tax.ts', 'created');
    for (let n = 10; n < 22; n++) story.run('git commit -am Step', 0, `[main a1b2c${n}] Step`);
    for (let n = 0; n < 60; n++) story.turn(`Keep table t${n}a on shard h${n}c.`, `Lookups in i${n}d take ${n} ms.`);
    const [small, large] = [textOf(story, { budget: 1000 }), textOf(story)];
    assert.match(small, /Changed: `tax.ts` \[/);
    assert.match(small, /Commits: `a1b2c19`.*`a1b2c21`/);
    assert.match(large, /`tax.ts` \(new\)[^]*Commits: `a1b2c10`/);
  });
});
