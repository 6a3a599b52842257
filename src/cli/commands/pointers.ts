import { consentTo } from '../../models/consent';
import type { Command } from '../command';
import { applyConsent } from '../consent';

export const command: Command = {
  usage: '[allow | revoke]',
  options: {},
  async run(call) {
    await applyConsent(call, 'pointers');
    const consent = await consentTo('pointers');
    const text =
      consent === 'allowed'
        ? `Each save points your agents' project memory at the new resume block. "distill pointers revoke" stops that.`
        : `Your agents' project memory is left alone. "distill pointers allow" lets each save point it at the new resume block.`;
    return { text, json: { consent } };
  },
};
