import assert from 'node:assert/strict';
import { ledgerOf } from '../../../src/ledger';
import { readSession } from '../../../src/sessions/read';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';
import { Story } from '../../harness/story';

const URL = 'https://git.example.com/shop/cart/pull/12';
const after = (command, output, exitCode = 0) => new Story().human('Ship it.').run(command, exitCode, output).ledger();
const commits = (...run) => after(...run).commits.map(({ hash, text }) => `${hash} ${text}`);
const requests = ({ pullRequests }) => pullRequests.map(({ text, title, opened }) => [text, title, opened]);

describe('A commit that prints no hash', () => {
  it('is found in the log that follows, with every other that the command made and none that is older', () => {
    const command =
      'git commit -qm "Quote the cells" a && git commit -qm "Add a header\n\nUndoes Start the export." && git log --oneline';
    const log = 'ccc3333 (HEAD -> main) Add a header\nbbb2222 Quote the cells\naaa1111 Start the export';
    assert.deepEqual(commits(command, log), ['bbb2222 Quote the cells', 'ccc3333 Add a header']);
  });

  it('can be a merge', () => {
    const command = "git merge --no-ff csv -m 'Merge the export'; git --no-pager log --oneline -2";
    assert.deepEqual(commits(command, 'bbb2222 Merge the export\naaa1111 Merge the export'), [
      'bbb2222 Merge the export',
    ]);
    assert.deepEqual(commits(command, 'Automatic merge failed\naaa1111 Start the export'), []);
  });

  it('is not an older one whose subject is the same, or only begins the same', () => {
    const command = 'git commit -qm "Quote the cells"; git log --oneline -1';
    assert.deepEqual(commits(command, 'nothing to commit, working tree clean\naaa1111 Quote the cells'), []);
    assert.deepEqual(commits(command, 'aaa1111 Quote the'), []);
  });

  it('takes the hash of HEAD that the command prints, unless it failed or HEAD moved', () => {
    const commit = "git commit -q -m @'\nQuote the user's cells\n\nThey broke.\n'@\n";
    const head = 'git rev-parse --short HEAD';
    assert.deepEqual(commits(`${commit}git push; ${head}`, 'To origin\r\nbbb2222'), ["bbb2222 Quote the user's cells"]);
    assert.deepEqual(commits(commit + head, 'pre-commit hook failed\naaa1111'), []);
    assert.deepEqual(commits(`${commit}git switch main; ${head}`, 'aaa1111'), []);
    assert.deepEqual(commits(`${head}; ${commit}`, 'aaa1111'), []);
  });
});

describe('A pull request', () => {
  const sandbox = useSandbox();
  const create = 'git push && gh pr create --title "Quote the cells" --body "See #3."';

  it('is opened when the command prints its address', () => {
    assert.deepEqual(requests(after(create, `Warning: 1 uncommitted change\n${URL}\n`)), [
      [URL, 'Quote the cells', true],
    ]);
  });

  it('is only linked when it existed already', () => {
    const output = `a pull request for branch "csv" into branch "main" already exists:\n${URL}`;
    assert.deepEqual(requests(after(create, output, 1)), [[URL, undefined, false]]);
  });

  it('is not one that was looked at or mentioned', () => {
    assert.deepEqual(requests(after('gh pr view --json url -q .url', URL)), []);
    assert.deepEqual(requests(after('grep -A1 "gh pr create" notes.md', URL)), []);
    assert.deepEqual(requests(after(create, `remote: see ${URL}`, 1)), []);
  });

  it("is listed once with Claude Code's links to it, and goes with a rewind", async () => {
    const link = (prUrl) => ({ type: 'pr-link', prUrl });
    const transcript = new ClaudeTranscript()
      .human('Look.')
      .raw(link(`${URL}0`))
      .reply('Seen.')
      .human('Ship it.');
    transcript.call('Bash', { command: create }).raw(link(URL)).result(URL).raw(link(URL)).reply('Done.');
    const { stdout } = sandbox.distill(['checkpoint', '--transcript', transcript.save(), '--mode', 'comprehensive']);
    assert.ok(stdout.includes(`Pull requests opened: \`${URL}\` Quote the cells`), stdout);
    assert.ok(stdout.includes('Pull requests linked to the session: `#120`'), stdout);
    const { journal } = await readSession({ path: transcript.rewind().human('Wait.').save() });
    assert.deepEqual(requests(ledgerOf(journal)), [[`${URL}0`, undefined, false]]);
  });
});
