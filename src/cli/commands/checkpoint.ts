import { DistillError } from '../../errors';
import { distill } from '../../workflows/distill';
import type { Command } from '../command';
import { sessionOf, sessionOptions } from '../session-options';

export const command: Command = {
  usage: '[SESSION] [--mode M] [--task TEXT] [--budget TOKENS]',
  options: {
    ...sessionOptions,
    mode: { type: 'string', value: 'M', help: 'focused, comprehensive or minimal.' },
    task: { type: 'string', help: "The subagent's task. Without it, the open request." },
    budget: { type: 'string', value: 'TOKENS', help: 'The most tokens to use.' },
  },
  async run(call) {
    if (call.words.length > 0) {
      throw new DistillError('usage', `"${call.words[0]}" needs an option before it, such as --transcript or --task.`);
    }
    const options = { mode: call.text('mode'), task: call.text('task'), budget: call.count('budget') };
    const session = await sessionOf(call);
    const checkpoint = await distill(session, options);
    const { agent, id, turns } = session.ledger.session;
    call.say(`${checkpoint.tokens} tokens from ${session.agent.name} session ${id.slice(0, 8)}.`);
    return { text: checkpoint.text, json: { agent, session: id, turn: turns, ...checkpoint } };
  },
};
