import assert from 'node:assert/strict';
import { listBlocks } from '../../../src/store/blocks';
import { projectOf } from '../../../src/store/project';
import { marksOf, summarise } from '../../../src/workflows/overview';
import { takeSnapshot } from '../../../src/workflows/snapshot';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { count, edit, KnownSession, read } from '../../harness/blocks';
import { useSaving } from '../../harness/saving';

describe('a block on later days', () => {
  const box = useSaving();
  const resume = (...args) => box.distill(['resume', ...args]).stdout;
  const nextDay = () => new ClaudeTranscript({ cwd: box.project, id: 'second', start: '2026-03-03T09:00:00Z' });

  it('dates a status that a person added to, once, and leads with the new state', () => {
    box.dirty();
    box.transcript.human('Test it.').bash('npm test', 'Error: boom', 1).reply('It fails.');
    const { file, block } = box.run('save');
    const [minute] = /\d{4}-\d\d-\d\d \d\d:\d\d/.exec(block);
    edit(file, /\*\*State:.*/, '$& Waiting for review.');
    edit(file, /  - Reproduce.*/, '$&\n  - Probably the time zone');
    edit(file, /.*upload\.js` untracked/, '$&\n  - Ask first\n- Failing that, ask the team');
    box.transcript = nextDay().human(resume()).bash('npm test', '3 passed').reply('It passes.');
    box.safe('--yes');
    box.safe('--yes');
    const text = resume();
    assert.match(
      text,
      /\n\*\*State:\*\*.*all committed and pushed.*\n\nAs of .*: \*\*State:\*\*.* Waiting for review\.\n/,
    );
    assert.ok(text.includes(`- As of ${minute}: Failing with exit code 1`), text);
    assert.match(text, /- As of .*: Uncommitted in .*\n.*\n  - Ask first\n- Failing that, ask the team\n/);
    assert.match(text, /Probably the time zone/);
    assert.equal(count(text, 'As of '), 3);
  });

  it('keeps an edit that changes only a star or an underscore in code', () => {
    box.transcript.human('Never edit `gen/*` by hand. Always name tests `test_*`.').reply('Understood.');
    const { file } = box.run('save');
    edit(file, '- Never edit `gen/*`', '- Never edit `gen/**`');
    edit(file, '- Always name tests `test_*`', '- Always name tests `*_test`');
    for (const _ of [1, 2]) {
      box.run('save');
      const [, rules] = /### Standing Rules\n([^#]*)\n\n/.exec(read(file));
      assert.equal(rules, '- Never edit `gen/**` by hand. [L6]\n- Always name tests `*_test`. [L6]');
    }
    assert.match(box.command('rules').stdout, /`gen\/\*\*`[^]*`\*_test`/);
  });

  it('is marked for what was uncommitted and for what was unpushed, each by its name', async () => {
    const marks = async () => {
      const project = projectOf(box.project);
      return marksOf((await summarise(project, await listBlocks(project)))[0]);
    };
    box.dirty();
    box.run('save');
    assert.deepEqual(await marks(), ['uncommitted']);
    box.run('save', '--commit');
    assert.deepEqual(await marks(), ['unpushed']);
  });

  it('says when what it lists as uncommitted or unpushed no longer is', () => {
    box.dirty();
    box.run('save', '--commit');
    box.write('draft.txt', '1\n');
    box.run('save');
    assert.doesNotMatch(resume(), /Since it was saved/);
    box.git('push', '--quiet');
    box.git('clean', '--force');
    assert.match(
      resume(),
      /Since it was saved:\n- Nothing is uncommitted in .* now\.\n- The commits up to \w{7} in .* are pushed now\.\n\n/,
    );
  });

  it('names a later session of its branch for as long as that is not saved', async () => {
    box.dirty();
    box.run('save');
    const snapshot = (id, branch) => {
      const session = new KnownSession(box.project, id).request('Take the retries out again.').file('upload.js');
      session.ledger.session.branch = branch;
      return takeSnapshot(session).then(() => session);
    };
    await snapshot('elsewhere', 'other');
    assert.doesNotMatch(resume(), /later session/);
    const later = await snapshot('later', 'main');
    const [, name] = /A later session on this branch was not saved: `distill resume (\S+)`/.exec(resume());
    assert.match(resume(name), /Take the retries out again/);
    await later.save();
    assert.doesNotMatch(resume('main'), /later session/);
  });
});
