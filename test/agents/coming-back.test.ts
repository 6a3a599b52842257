import assert from 'node:assert/strict';
import { connectorById } from '../../src/agents/connectors';
import { connectionOf } from '../../src/connection/status';
import { addRemote, makeRepository } from '../harness/git';
import { useSandbox } from '../harness/sandbox';
import { startConversation } from './conversation';
import { profiles } from './profiles';

const RULE = 'Never edit anything under vendor/quartz.';
const holdsRule = (request) => request.text.includes('anything under vendor/quartz');

for (const [id, profile] of Object.entries(profiles)) {
  describe(`The real ${id}`, function () {
    this.timeout(300_000);
    let conversation;
    afterEach(() => conversation?.close());
    const sandbox = useSandbox();

    /** Gives the rule, then enough further turns that the agent does not keep that prompt by itself. */
    async function start(connected, { recordAs = '', buries = true } = {}) {
      addRemote(makeRepository(sandbox.project));
      conversation = await startConversation(id, sandbox, { connected, recordAs });
      await conversation.begin();
      assert.ok(holdsRule((await conversation.say(`Write a parser for the log format. ${RULE}`))[0]));
      if (!buries) return;
      const log = profile.keepsPrompts ? `\n${'12:00:01 worker 7 took job 4411 from the queue\n'.repeat(400)}` : '';
      for (let sample = 1; sample <= (log ? 5 : 1); sample++) await conversation.say(`Look at sample ${sample}.${log}`);
      await conversation.say('Add a test for the parser.');
    }

    for (const connected of [true, false]) {
      const outcome = connected ? 'gets the rule back' : 'gets nothing back, when not connected,';
      const check = (request, isKeptByAgent = profile.keepsEveryPrompt) => {
        const [, ...restored] = request.text.split('Session Distiller restored');
        assert.deepEqual(
          restored.map((text) => holdsRule({ text })),
          connected ? [true] : [],
        );
        assert.equal(holdsRule(request), Boolean(connected || isKeptByAgent));
      };

      it(`${outcome} after a manual compaction`, async () => {
        await start(connected, { recordAs: `${id}-compaction` });
        await conversation.compact();
        const isSummariserTold = conversation.summaries[0].text.includes('into the summary word for word');
        assert.equal(isSummariserTold, Boolean(connected && profile.takesSummaryInstructions));
        check((await conversation.say('Go on.'))[0]);
        check((await conversation.say('Go on again.'))[0]);

        const { installed, trusted, problem, lastRanAt } = await connectionOf(connectorById(id));
        assert.deepEqual([installed, trusted, problem, lastRanAt > 0], [connected, true, undefined, connected]);
      });

      it(`${outcome} after an automatic compaction`, async () => {
        await start(connected);
        await conversation.say('Tidy the parser.', { tokens: profile.full });
        if (profile.compactsInBackground) {
          await conversation.say('Tidy the test.');
          await conversation.terminal.until(profile.compacted);
        }
        const requests = await conversation.say('Go on.', { replies: [profile.shell('true')] });
        assert.ok(conversation.summaries.length > 0);
        check(requests[profile.requestsBeforeRestoring ?? 0]);
      });

      it(`${outcome} after Wrap Up and a clear`, async () => {
        await start(connected, { recordAs: `${id}-clear`, buries: false });
        // Without its plugin, Node 20 cannot read opencode's database.
        const named = id === 'opencode' && !connected ? ['--transcript', conversation.exportSession()] : [];
        const { status, stdout, stderr } = sandbox.distill(['wrap-up', '--yes', ...named]);
        assert.equal(status, 0, stderr);
        const prompt = profile.needsToken ? `Go on from ${/distill-resume:\w+/.exec(stdout)[0]} now.` : 'Go on.';
        await conversation.clear();
        check((await conversation.say(prompt))[0], false);

        await conversation.clear();
        assert.ok(!holdsRule((await conversation.say(prompt))[0]), 'The handoff was used twice.');
      });
    }

    if (profile.subagent) {
      it('gives the rule to a subagent', async () => {
        await start(true, { recordAs: `${id}-subagent`, buries: false });
        const requests = await conversation.say('Delegate.', { replies: [profile.subagent('List the log formats.')] });
        const own = await conversation.terminal.until(() => requests.find(({ text }) => !text.includes('Delegate.')));
        assert.ok(own.text.includes('List the log formats.'));
        assert.ok(holdsRule(own));
      });
    }
  });
}
