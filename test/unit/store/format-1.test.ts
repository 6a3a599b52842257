import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { findBlock, openBlock } from '../../../src/store/blocks';
import { versionsOf } from '../../../src/store/history';
import { inheritanceFor } from '../../../src/store/inheritance';
import { liftedIn } from '../../../src/store/lifted';
import { listSnapshots, snapshotName } from '../../../src/store/snapshots';
import { resumeText } from '../../../src/workflows/resume';
import { KnownSession } from '../../harness/blocks';
import { fixture, useSandbox } from '../../harness/sandbox';

// The fixture stands for the stores that users already have, so it is never written anew.
describe('a store in format 1', () => {
  const sandbox = useSandbox();

  it('opens whole: block, hand edits, ledger, lifted facts, history, snapshot and workstream', async () => {
    const { project } = new KnownSession(sandbox.project);
    cpSync(fixture('store/format-1'), project.folder, { recursive: true });

    const block = await findBlock(project, 'shop/paging');
    const { lines } = await openBlock(project, block);
    assert.deepEqual(
      lines.filter((line) => line.byHand).map((line) => line.text),
      ['- Use spaces.'],
    );
    assert.deepEqual(
      liftedIn(block.entry).map(({ kind }) => kind),
      ['Decision'],
    );
    assert.equal((await versionsOf(project, block.name)).length, 1);

    const { text } = await resumeText(project, { name: 'paging' });
    assert.match(text, /Add paging[^]*Run `npm test` next[^]*Chose cursors[^]*41\.7 ms/);
    const { rules } = await inheritanceFor(new KnownSession(sandbox.project, 'next').seededWith(text).ledger, project);
    assert.deepEqual(
      rules.map((rule) => `${rule.status} ${rule.text}`),
      ['revoked Use tabs.', 'active Answer in French.', 'active Use spaces.'],
    );

    const [snapshot] = await listSnapshots(project);
    assert.match((await resumeText(project, { name: snapshotName(snapshot) })).text, /Round half up/);
    const saved = await new KnownSession(sandbox.project, 'first').save();
    assert.deepEqual([saved.name, saved.text.includes('Use spaces.')], ['shop/paging', true]);
  });
});
