import assert from 'node:assert/strict';
import { rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { archiveSkills, listArchived, restoreSkills } from '../../../src/skills/archive';
import { pinSkills } from '../../../src/skills/curate';
import { overviewOf } from '../../../src/skills/overview';
import type { Library } from '../../../src/skills/places';
import { sealed } from '../../../src/store/sealed';
import { useSandbox } from '../../harness/sandbox';
import { libraryIn, skillText } from '../../harness/skills';

describe('a pin that 0.4.0 left behind when it archived the skill', () => {
  const sandbox = useSandbox();
  const add = (): string => sandbox.write('.agents/skills/one/SKILL.md', skillText('one'));
  const isPinned = async (): Promise<boolean> => (await overviewOf(library)).other[0].pinned;
  let library: Library;

  beforeEach(async () => {
    library = await libraryIn(sandbox.project);
    add();
    await archiveSkills(library, ['one']);
    const [{ folder, origin }] = await listArchived(library);
    sandbox.write(join(folder, '../origin.json'), sealed({ ...origin, pinned: undefined }));
    utimesSync(sandbox.write(join(library.project.folder, 'skills/pins/one'), ''), 1, 1);
  });

  it('pins the restored skill, and not its namesake', async () => {
    const namesake = add();
    assert.equal(await isPinned(), false);
    rmSync(dirname(namesake), { recursive: true });
    await restoreSkills(library, ['one']);
    assert.equal(await isPinned(), true);
  });

  it('lets the namesake be pinned', async () => {
    add();
    await pinSkills(library, ['one'], true);
    assert.equal(await isPinned(), true);
  });
});
