import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../harness/sandbox';

describe('package.json', () => {
  it('declares what the features and the settings schema declare', () => {
    const check = spawnSync(process.execPath, [join(root, 'scripts/manifest.mjs'), '--check'], { encoding: 'utf8' });
    assert.equal(check.status, 0, check.stderr);
  });
});
