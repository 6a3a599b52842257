import assert from 'node:assert/strict';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { ledgerOf } from '../../../src/ledger';
import { readSession } from '../../../src/sessions/read';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';
import { Story } from '../../harness/story';

describe('where the work is', () => {
  const textAfter = (...runs) => {
    const story = new Story({ branch: 'main' }).human('Fix the review findings.');
    for (const [command, exitCode] of runs) story.run(command, exitCode);
    return checkpointOf(story.ledger(), { mode: 'focused', task: 'Rename the parser' }).text;
  };

  it('names the last switch of branch that succeeded', () => {
    const text = textAfter(
      ['gh pr checkout 36', 0],
      ['git fetch && git switch fix/paging 2>&1', 0],
      ['git switch gone', 1],
    );
    assert.match(text, /Last change of branch or worktree: `git switch fix\/paging` \[L\d+\]/);
  });

  it('does not take restoring a file for a switch', () => {
    assert.doesNotMatch(textAfter(['git checkout -- a.ts', 0], ['git checkout .', 0]), /Last change of branch/);
  });

  it('forgets another folder once a later command has only looked at the first', () => {
    const story = new Story().human('Fix it.').run('cd ../other && make').run('cd /repo && ls');
    assert.doesNotMatch(checkpointOf(story.ledger(), { mode: 'comprehensive' }).text, /last command ran in/);
  });

  it('names the folder of the last command when it is not the one that the session began in', () => {
    assert.match(textAfter(['cd ../trees/paging && npm test', 0]), /The last command ran in `\/trees\/paging`/);
    assert.doesNotMatch(textAfter(['npm test', 0]), /The last command ran in/);
  });
});

describe("the branch of Claude Code's folder", () => {
  useSandbox();

  it('is that of a row from a sub-folder, but not from a worktree inside it', async () => {
    for (const [cwd, branch] of [
      ['/repo/src', 'tax'],
      ['/repo/.claude/worktrees/tax', 'main'],
    ]) {
      const transcript = new ClaudeTranscript().human('Add the tax.').say('I am in the folder.');
      Object.assign(transcript.rows.at(-1), { cwd, gitBranch: 'tax' });
      assert.equal(ledgerOf((await readSession({ path: transcript.save() })).journal).session.branch, branch);
    }
  });
});
