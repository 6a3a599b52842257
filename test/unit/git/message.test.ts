import assert from 'node:assert/strict';
import { draftMessage } from '../../../src/git/message';

describe('a drafted commit message', () => {
  const upload = { path: 'src/upload/retry.js', kind: 'untracked', line: 15 };
  const draft = (requests, more = {}) =>
    draftMessage({
      ledger: { requests: requests.map((text, at) => ({ text, source: { line: 10 * at + 1 } })) },
      files: [upload],
      recentSubjects: [],
      ...more,
    });

  it('is the request that led to the change, not a go-ahead or the request to stop', () => {
    assert.equal(
      draft(['Ok, can you add retries to the uploader please?', 'yes go ahead', 'Wrap up for today']),
      'Add retries to the uploader',
    );
  });

  const source = { line: 12 };
  const asked = (status) => ({ text: 'Add retries', source: { line: 11 }, status });
  for (const [why, ledger] of Object.entries({
    'its request is open': { requests: [asked('open')] },
    'its request was broken off': { requests: [asked('superseded')] },
    'a step is left': { requests: [asked('done')], todos: [{ status: 'pending', source }] },
    'a check fails': { requests: [asked('done')], failures: [{ status: 'open', check: true, source }] },
  })) {
    it(`is marked as work in progress when ${why}`, () => assert.equal(draft([], { ledger }), 'Add retries (WIP)'));
  }

  it('does not repeat a subject of the log, except to finish work in progress', () => {
    const after = (status, subject) => draft([], { ledger: { requests: [asked(status)] }, recentSubjects: [subject] });
    assert.equal(after('done', 'Add retries'), 'Add retry.js');
    assert.equal(after('open', 'Add retries (WIP)'), 'Add retry.js (WIP)');
    assert.equal(after('done', 'Add retries (WIP)'), 'Add retries');
  });

  it('lists further work in its body', () => {
    const files = [upload, { path: 'a.js', kind: 'modified', line: 2 }, { path: 'b.js', kind: 'modified', line: 3 }];
    assert.equal(draft(['Rename the queue', 'Add retries'], { files }), 'Rename the queue\n\n- Add retries');
  });

  it('names the files when no request reads as a subject', () => {
    const files = [upload, { path: 'README.md', kind: 'modified' }, { path: 'old.js', kind: 'deleted' }];
    assert.equal(
      draft(['Why does the upload hang? Fix it.'], { files }),
      'Add retry.js, update README.md, remove old.js',
    );
    const many = Array.from({ length: 30 }, (_, at) => ({ path: `file${at}.js`, kind: 'modified' }));
    assert.equal(draft([], { files: [...many, upload] }), 'Update retry.js and 30 other files');
  });

  for (const [recentSubjects, expected] of [
    [['feat(ui): show totals', 'fix: round down', 'Merge branch x'], 'fix: fix the timeout'],
    [['parser: Drop a pass.', 'cli: Print help.'], 'upload: Fix the timeout.'],
    [['[NET-4] Drop a pass', '[NET-9] Print help'], '[NET-12] Fix the timeout'],
    [['drop a pass', 'print help'], 'fix the timeout'],
  ]) {
    it(`follows a log that has "${recentSubjects[0]}"`, () => {
      assert.equal(draft(['Fix the timeout'], { recentSubjects, branch: 'feature/NET-12-timeouts' }), expected);
    });
  }
});
