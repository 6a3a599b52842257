import { DistillError } from '../../errors';
import { wordsAt } from '../../workflows/show';
import type { Command } from '../command';
import { sessionOf, sessionOptions } from '../session-options';

export const command: Command = {
  usage: '[SESSION] LINE',
  options: sessionOptions,
  async run(call) {
    const line = Number(/^\[?L?(\d{1,12})\]?$/i.exec(call.words.join(' '))?.[1]);
    if (!line) throw new DistillError('usage', 'Name one source, such as `distill show L123`.');
    const { ledger } = await sessionOf(call, { evenIfDeleted: true });
    const text = wordsAt(ledger, line);
    return { text, json: { agent: ledger.session.agent, session: ledger.session.id, line, text } };
  },
};
