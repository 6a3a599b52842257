import { connectorNamed, disconnect } from '../../workflows/connect';
import type { Command } from '../command';

export const command: Command = {
  usage: 'AGENT',
  options: {},
  async run(call) {
    const outcome = await disconnect(connectorNamed(call.words.join(' ')));
    return { text: outcome.message, json: outcome };
  },
};
