import assert from 'node:assert/strict';
import { makeRepository } from '../harness/git';
import { useSandbox } from '../harness/sandbox';
import { startConversation } from './conversation';

describe('A rewind in the real copilot', function () {
  this.timeout(300_000);
  let conversation;
  afterEach(() => conversation?.close());
  const sandbox = useSandbox();
  const rules = () => sandbox.distill(['rules']).stdout.match(/vendor|French|tabs/g);

  it('takes the rules of the rewound turn with it, also once the session has grown again', async () => {
    makeRepository(sandbox.project);
    conversation = await startConversation('copilot', sandbox, { connected: false });
    const { terminal } = conversation;
    await conversation.begin();
    await conversation.say('Write a parser. Never edit the vendor folder.');
    await conversation.say('Always answer in French.');
    assert.deepEqual(rules(), ['vendor', 'French']);

    await terminal.submit('/rewind', () => terminal.screen().includes('Rewind to a previous point'));
    for (const next of [/Conversation only/, /Rewound the conversation/]) {
      await terminal.settled();
      terminal.press('Enter');
      await terminal.until(next);
    }
    // The rewound prompt is put back into the input.
    terminal.press('C-u');
    await terminal.until(() => !terminal.screen().includes('French'));
    await conversation.say('Never use tabs in any of the files that you write.');
    assert.deepEqual(rules(), ['vendor', 'tabs']);
  });
});
