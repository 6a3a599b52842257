import assert from 'node:assert/strict';
import { projectOf } from '../../src/store/project';
import { loadSettings } from '../../src/store/settings';
import { configure, until, project } from '../harness/editor/host';

describe('the extension', () => {
  it('mirrors a setting to where the command line reads it', async () => {
    await configure('distill.git.gate', 'make check');
    await until('the mirror', async () => (await loadSettings(projectOf(project)))['git.gate'] === 'make check');
    assert.equal((await loadSettings(projectOf(project))).trusted, true);
  });
});
