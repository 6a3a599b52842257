import { modelStatus } from '../../models/status';
import { projectOf } from '../../store/project';
import { loadSettings } from '../../store/settings';
import type { Command } from '../command';
import { applyConsent } from '../consent';

export const command: Command = {
  usage: '[allow | revoke]',
  options: {},
  async run(call) {
    await applyConsent(call, 'model');
    const status = await modelStatus(await loadSettings(projectOf(process.cwd())));
    const advice = status.provider
      ? 'Clear distill.model.provider and distill.model.name to stop using it.'
      : `"distill model ${status.consent === 'allowed' ? 'revoke" stops that' : `allow" lets each session's own agent review blocks and propose skills`}.`;
    const sent =
      "A model gets the resume block and the session's recent messages, commands and file names, with secrets redacted.";
    const spent = `${status.spentToday} of ${status.dailyTokenCap} tokens are spent today.`;
    return { text: [`${status.summary} ${advice}`, sent, spent].join('\n'), json: status };
  },
};
