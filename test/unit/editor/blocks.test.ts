import assert from 'node:assert/strict';
import { pruneBlocks, renameBlock } from '../../../src/editor/blocks/curating';
import { listedBlocks, listEntry, listStore } from '../../../src/editor/blocks/listing';
import { KnownSession } from '../../harness/blocks';
import { useSandbox } from '../../harness/sandbox';

describe('the rows of the Resume Blocks view', () => {
  const sandbox = useSandbox();
  async function saved(name) {
    const session = new KnownSession(sandbox.project, name).request(`Work on ${name}.`);
    await session.save({ name });
    return session;
  }
  async function page(project, from, to) {
    const [{ id }] = (await listStore(project)).entries;
    return listEntry(project, id, [from, to]);
  }

  it('come in pages that together hold each block once', async () => {
    const [{ project }] = [await saved('one'), await saved('two'), await saved('three')];
    const pages = [await page(project, 0, 2), await page(project, 2, 4)];
    assert.deepEqual(
      pages.map(({ count, blocks }) => [count, blocks.length]),
      [
        [3, 2],
        [3, 1],
      ],
    );
    assert.deepEqual(pages.flatMap(({ blocks }) => blocks.map(({ label }) => label)).sort(), ['one', 'three', 'two']);
  });

  it('give the state in plain words, and the branch only where it is not the name', async () => {
    const [{ project }] = [await saved('main'), await saved('paging')];
    const rows = await listedBlocks(project);
    assert.deepEqual(Object.fromEntries(rows.map(({ label, description }) => [label, description])), {
      'project/main': 'just now',
      'project/paging': 'just now · main',
    });
    for (const { detail, tooltip } of rows) {
      assert.match(detail, /Session \w+ of claude/);
      assert.doesNotMatch(`${detail} ${tooltip}`, /[*`]/);
    }
  });

  it('do not prune or rename a block that was saved again after they were drawn', async () => {
    const session = await saved('one');
    const { project } = session;
    const [{ subject }] = (await page(project, 0, 1)).blocks;
    await session.request('Go on.').save({ name: 'one' });
    assert.deepEqual(await pruneBlocks(project, [subject.block]), []);
    await assert.rejects(renameBlock(project, subject.block, 'other'), /has changed since it was listed/);
    assert.equal((await page(project, 0, 1)).blocks[0].label, 'one');
  });
});
