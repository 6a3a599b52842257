import assert from 'node:assert/strict';
import fc from 'fast-check';
import { blockLines } from '../../../src/checkpoint/block/lines';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { withHereDocumentsCut, withoutHereDocuments } from '../../../src/ledger/language/here-documents';
import { coreOf, repeatable } from '../../../src/ledger/language/shell';
import { Story } from '../../harness/story';

const start = () => new Story().human('Round the tax on invoices.');
const textOf = (story) => checkpointOf(story.ledger(), { mode: 'comprehensive' }).text;
const writing = (body, then) => `cat > tax.test.ts <<'EOF'\n${body}\nEOF\n${then}`;
const LONG_FILE = 'assert.equal(round(1.005), 1.01);\n'.repeat(200);

describe('a step after a here-document', () => {
  it('is a check like any other, however long the document', () => {
    for (const body of ['npm run lint; rm -r src', LONG_FILE]) {
      const story = start().run(writing(body, 'npm test'), 1, 'Error: expected 1.01');
      assert.match(textOf(story), /Failed when last run: `npm test` exited 1: `Error: expected 1.01`/);
      assert.match(textOf(story), /Done when: `npm test` passes/);
      assert.doesNotMatch(textOf(story.run(writing(body, 'npm test'))), /Failed/);
    }
  });

  it('is reproduced without writing the file again', () => {
    const story = start().run(`cd web && ${writing(LONG_FILE, 'npm test')}`, 1, 'Error: expected 1.01');
    const block = blockLines(story.ledger(), {}).map(({ text }) => text);
    assert.match(block.join('\n'), /Reproduce in `\/repo\/web`: `npm test`$/m);
  });

  it('keeps a document that is the script or the message', () => {
    const commit = `git add . && git commit -m "$(cat <<'EOF'\nRound the tax\nEOF\n)"`;
    for (const command of [commit, 'python3 - <<EOF\nprint(1)\nEOF', 'python3 - <<EOF\nprint(1)\nEOF\nls']) {
      assert.equal(repeatable(command), command);
    }
    const script = `python3 - <<EOF\n${LONG_FILE}EOF\n`;
    assert.equal(withHereDocumentsCut(script, 100), script);
  });

  it('leaves no part of a secret where the document is cut', () => {
    for (let length = 200; length < 260; length += 5) {
      const body = `${'x'.repeat(length)} ghp_${'a1B2c3D4e'.repeat(4)} ${LONG_FILE}`;
      assert.doesNotMatch(JSON.stringify(start().run(writing(body, 'npm test')).journal()), /ghp_|a1B2/);
    }
  });

  it('is found whatever the document holds', () => {
    const word = fc.constantFrom('\n', ' ', '<<END', '"', "'", '; ', 'pytest', 'EOF.', '$(', '&& ');
    const property = fc.property(fc.array(word, { maxLength: 60 }), (words) => {
      const command = writing(words.join(''), 'npm test');
      assert.deepEqual(coreOf(withHereDocumentsCut(command, 20)), { core: 'npm test', purpose: 'check' });
      assert.equal(withoutHereDocuments(command), 'cat > tax.test.ts \n\nnpm test');
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });
});

describe("a checkpoint's record of commands", () => {
  it('takes neither a help text nor another git command in the same folder for a fix', () => {
    const statusAfter = (failed, next) => start().run(failed, 1, 'error: no').run(next).ledger().failures[0].status;
    assert.equal(statusAfter('pytest -k tax', 'pytest --help'), 'open');
    assert.equal(statusAfter('git -C /repo push', 'git -C /repo fetch'), 'open');
    assert.equal(statusAfter('git -C /repo push', 'git push origin'), 'fixed');
  });

  it('does not list a failed attempt among what was run', () => {
    const story = start().run('./deploy.sh', 1, 'error: no host').run('./deploy.sh', 1, 'error: no host');
    assert.match(textOf(story), /Failed when last run: `.\/deploy.sh`/);
    assert.doesNotMatch(textOf(story), /Last ran/);
  });

  it('doubts the hashes from before any rewriting of history', () => {
    const after = (command) => textOf(start().run('git commit -m Round', 0, '[main 1a2b3c4] Round').run(command));
    for (const command of ['git filter-branch -f', 'git pull --rebase', 'git reset --soft 9f8e7d6']) {
      assert.match(after(command), /Commits, perhaps replaced by .*`1a2b3c4`/, command);
    }
    for (const command of ['git pull', 'git reset --hard HEAD', 'git reset tax.ts']) {
      assert.match(after(command), /Commits: `1a2b3c4`/, command);
    }
  });

  it("does not give git's lock file as a change", () => {
    const text = textOf(start().run('rm .git/index.lock').run('rm yarn.lock'));
    assert.match(text, /Deleted: `yarn.lock` \[/);
    assert.doesNotMatch(text, /Deleted.*index\.lock/);
  });

  it('gives one of the reports that say the same', () => {
    const story = start();
    const denied = (file) => `I cannot write \`${file}\`, because the permission to write files was denied.`;
    const reports = [denied('a.md'), 'The root cause is that `round()` truncates half cents.', denied('b.md')];
    for (const [id, findings] of reports.entries()) {
      story.add({ kind: 'subagent-started', id: `a${id}`, task: 'Look' });
      story.add({ kind: 'subagent-ended', id: `a${id}`, findings });
    }
    assert.deepEqual(textOf(story).match(/`(?:\w\.md|round\(\))`/g), ['`round()`', '`b.md`']);
  });
});
