import assert from 'node:assert/strict';
import { readerOf } from '../../../src/checkpoint/audit-match';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { CodexTranscript } from '../../harness/codex-transcript';
import { useSandbox } from '../../harness/sandbox';

const KEPT = 'Never touch the migrations folder.';
const DROPPED = 'Always answer in French.';

describe('the compaction audit', () => {
  const sandbox = useSandbox();
  const run = (transcript, ...more) => sandbox.distill(['audit', '--transcript', transcript.save(), ...more]);
  const verdicts = (transcript, ...more) => {
    const { findings } = JSON.parse(run(transcript, '--json', ...more).stdout);
    return (text) => findings.find((finding) => finding.text.includes(text));
  };
  const compacted = () =>
    new ClaudeTranscript({ cwd: sandbox.project })
      .human(`Fix the cart total. ${KEPT} ${DROPPED}`)
      .edit('src/cart.ts')
      .edit('src/tax.ts')
      .commit('abc1234', 'Round the cart total')
      .bash('npm test', 'AssertionError: expected 42 to equal 41', 1)
      .compact(
        `The user asked to fix the cart total.\n- ${KEPT}\n- Changed src/cart.ts\n- Committed "Round the cart total"`,
      );

  it("says what the agent's summary kept, dropped, or may have kept", () => {
    const of = verdicts(compacted().human('Never use tabs.'));
    const texts = [KEPT, DROPPED, 'Fix the cart total', 'cart.ts', 'tax.ts', 'Round the cart', 'npm test'];
    const expected = ['kept', 'dropped', 'kept', 'kept', 'dropped', 'doubtful', 'dropped'];
    assert.deepEqual(
      texts.map((text) => of(text).summary),
      expected,
    );
    assert.equal(of('tabs'), undefined);
    assert.match(run(compacted()).stdout, /- \*\*dropped\*\*: Always answer in French\. \[L\d+\]/);
  });

  it('offers only what is missing, and counts it as restored once a hook or the user has sent it', () => {
    const rest = run(compacted(), '--missing').stdout;
    assert.ok(rest.includes(DROPPED) && rest.includes('npm test') && !rest.includes(KEPT), rest);
    for (const transcript of [compacted().hook(rest), compacted().human(rest)]) {
      assert.equal(verdicts(transcript)(DROPPED).restored, true);
      assert.equal(run(transcript, '--missing').stdout.trim(), '');
    }
  });

  it('takes its own reminder for no new request or rule', () => {
    const ledgerParts = (transcript) => {
      const distill = (...args) => sandbox.distill([...args, '--transcript', transcript.save()]).stdout;
      const asked = distill('checkpoint', '--mode', 'comprehensive').match(/^.*(?:Do now|Open request|Goal\n.*).*$/gim);
      return { asked, rules: JSON.parse(distill('rules', '--json')) };
    };
    const before = ledgerParts(compacted());
    assert.match(before.asked.join('\n'), /Fix the cart total/);
    assert.deepEqual(ledgerParts(compacted().human(run(compacted(), '--missing').stdout)), before);
  });

  it('does not count what was restored before the compaction', () => {
    const transcript = compacted().hook(run(compacted(), '--missing').stdout).reply('Bien.').compact('Nothing.');
    assert.equal(verdicts(transcript)(DROPPED).restored, false);
    assert.equal(verdicts(transcript, '--compaction', '1')(DROPPED).restored, true);
  });

  it('does not send a failure that has been fixed since', () => {
    const transcript = compacted().bash('npm test', '3 passing');
    assert.equal(verdicts(transcript)('npm test').settled, true);
    assert.doesNotMatch(run(transcript, '--missing').stdout, /npm test/);
  });

  it('says so when the summary cannot be read, and calls nothing dropped', () => {
    const { stdout } = run(new CodexTranscript({ cwd: sandbox.project }).human(DROPPED).compaction());
    assert.match(stdout, /summary cannot be read/);
    assert.doesNotMatch(stdout, /dropped/);
  });

  it('says when there is no such compaction', () => {
    assert.match(run(new ClaudeTranscript({ cwd: sandbox.project }).human('Hello.')).stdout, /has not been compacted/);
    const { status, stderr } = run(compacted(), '--compaction', '2');
    assert.deepEqual([status, /has 1 compaction\./.test(stderr)], [1, true]);
  });

  it('doubts a paraphrase, and a rule that was turned round', () => {
    assert.equal(readerOf('The migrations folder is off limits.').says(KEPT), 'doubtful');
    assert.equal(readerOf('Touch the migrations folder as needed.').says(KEPT), 'doubtful');
    assert.equal(readerOf('Do not push to the main branch.').says('Push to the main branch.'), 'doubtful');
  });

  it('finds an answer without its question, and doubts a request of which only the start is quoted', () => {
    const answer = 'Always build and verify (in reply to: Should the skill insist on that, or leave room for choice?)';
    assert.equal(readerOf('The user chose "Always build and verify".').says(answer), 'kept');
    const request = 'Fix the cart total. Coupons apply twice when a guest signs in during checkout on a slow phone.';
    assert.equal(readerOf('The user said: "Fix the cart total..."').says(request), 'doubtful');
  });

  it('does not take one file for another', () => {
    const files = ['/shop/a/index.ts', '/shop/b/index.ts', '/shop/cart.ts', 'C:\\shop\\tax.ts'];
    const summary = readerOf('Edited a/index.ts, my-cart.ts, cart.tsx and `shop\\tax.ts`.');
    assert.deepEqual(
      files.map((file) => summary.namesFile(file, files, '/shop')),
      ['kept', 'doubtful', 'dropped', 'kept'],
    );
  });
});
