import assert from 'node:assert/strict';
import { connectorById } from '../../src/agents/connectors';
import { connectionOf } from '../../src/connection/status';
import { addRemote, makeRepository } from '../harness/git';
import { useSandbox } from '../harness/sandbox';
import { startConversation } from './conversation';
import { profiles } from './profiles';

const RULE = 'Never edit anything under vendor/quartz.';
const holdsRule = (request) => request.text.includes('anything under vendor/quartz');
const restorations = (request) => request.text.split('Session Distiller restored').length - 1;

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
      const log = profile.keepsPrompts ? `\n${'12:00:01 worker 7 took job 4411 from the queue\n'.repeat(2000)}` : '';
      await conversation.say(`Look at this sample of the log.${log}`);
      await conversation.say('Add a test for the parser.');
    }

    for (const connected of [true, false]) {
      const outcome = connected ? 'gets the rule back' : 'loses the rule, when not connected,';
      const check = (request) => {
        assert.equal(holdsRule(request), connected);
        assert.equal(restorations(request), connected ? 1 : 0);
      };

      it(`${outcome} after a manual compaction`, async () => {
        await start(connected, { recordAs: `${id}-compaction` });
        await conversation.compact();
        check((await conversation.say('Go on.'))[0]);
        check((await conversation.say('Go on again.'))[0]);

        const { installed, trusted, problem, lastRanAt } = await connectionOf(connectorById(id));
        assert.deepEqual([installed, trusted, problem, lastRanAt > 0], [connected, true, undefined, connected]);
      });

      it(`${outcome} after an automatic compaction`, async () => {
        await start(connected);
        await conversation.say('Tidy the parser.', { tokens: profile.full });
        const requests = await conversation.say('Go on.', { replies: [profile.shell('true')] });
        assert.ok(conversation.summaries.length > 0);
        check(requests[profile.compactsAfterPromptHook ? 1 : 0]);
      });

      it(`${outcome} after Wrap Up and a clear`, async () => {
        await start(connected, { recordAs: `${id}-clear`, buries: false });
        const { status, stdout, stderr } = sandbox.distill(['wrap-up', '--yes']);
        assert.equal(status, 0, stderr);
        const prompt = profile.needsToken ? `Go on from ${/distill-resume:\w+/.exec(stdout)[0]} now.` : 'Go on.';
        await conversation.clear();
        check((await conversation.say(prompt))[0]);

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
