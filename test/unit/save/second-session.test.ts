import assert from 'node:assert/strict';
import { count, edit } from '../../harness/blocks';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSaving } from '../../harness/saving';

describe('a day of two sessions', () => {
  const box = useSaving();
  const subject = () => box.git('log', '-1', '--format=%s');

  function saveFirst() {
    box.dirty();
    box.transcript
      .human('Make the uploader resume. Never touch the vendor folder.')
      .todos({ 'Store the offset': 'in_progress', 'Send the rest': 'pending' })
      .edit('upload.js');
    return box.run('save', '--yes');
  }

  function startSecond({ report }) {
    const [sentence] = /^Continue from the resume block.*/m.exec(report);
    const start = '2026-03-09T09:00:00Z';
    box.transcript = new ClaudeTranscript({ cwd: box.project, id: 'b0b0b0b0-0000-4000-8000-000000000002', start })
      .human(sentence)
      .reply('Ready.');
  }

  it("commits unfinished work as such, and does not take the first session's files or words for the second's", () => {
    const first = saveFirst();
    assert.equal(subject(), 'Make the uploader resume (WIP)');
    assert.doesNotMatch(first.report, /names no command/);
    startSecond(first);
    box.transcript.human('Add a weekly summary.').create('week.js').reply('Added it.');
    box.write('week.js', 'export const days = 7;\n');
    box.write('upload.js', '// Typed by hand.\n');
    const [{ files }] = JSON.parse(box.command('wrap-up', '--dry-run', '--json').stdout).repositories;
    assert.deepEqual(Object.fromEntries(files.map(({ path, touched }) => [path, touched])), {
      'upload.js': false,
      'week.js': true,
    });
    const { block } = box.safe('--push');
    assert.equal(subject(), 'Add a weekly summary');
    assert.doesNotMatch(block, /Continue from the resume block/);
  });

  it('commits further work on the resumed request as unfinished too', () => {
    const [sentence] = /^Continue from the resume block.*/m.exec(saveFirst().report);
    box.transcript = new ClaudeTranscript({ cwd: box.project, id: 'second', start: '2026-03-09T09:00:00Z' });
    box.transcript.human(sentence).create('offset.js');
    box.write('offset.js', 'export let offset = 0;\n');
    box.run('save', '--yes');
    assert.equal(subject(), 'Add offset.js (WIP)');
  });

  it('keeps a ticked step ticked and not current, and the source of a reworded rule in its own session', () => {
    const first = saveFirst();
    edit(first.file, '- [ ] Store the offset', '- [x] Store the offset');
    edit(first.file, '- Never touch the vendor folder.', '- Never touch vendor or dist.');
    assert.doesNotMatch(box.run('save').block, /offset \*\*← current|current step: Store/);
    startSecond(first);
    const { block } = box.run('save');
    assert.match(block, /- \[x\] Store the offset \[L\d+ of 5e551011\]\n/);
    assert.match(block, /- \[ \] Send the rest \*\*← current/);
    assert.equal(count(block, '← current'), 1);
    assert.match(block, /- Never touch vendor or dist\. \[L\d+ of 5e551011\]/);
  });

  it('names a block whose heading has lost its anchor', () => {
    edit(saveFirst().file, /^## Session State.*/m, '## Where I left off');
    assert.match(box.distill(['resume']).stderr, /ends on line \d+ of .*project\.md has lost its anchor/);
    assert.match(box.distill(['doctor']).stdout, /heading has lost its anchor/);
  });

  it('resumes from the folder above the project, as it saves from there', () => {
    saveFirst();
    const { stdout, stderr } = box.distill(['resume'], { cwd: box.folder });
    assert.match(stdout, /Never touch the vendor folder/);
    assert.ok(stderr.startsWith(`Using ${box.project},`), stderr);
  });
});
