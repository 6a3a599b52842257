import { DistillError } from '../../errors';
import type { Command } from '../command';
import { runSaving, savingOptions } from '../saving';

export const command: Command = {
  usage: '[SESSION] [--name NAME] [--note TEXT] [--message TEXT] [--no-push] [--dry-run] [--yes] [--plan ID]',
  options: {
    ...savingOptions,
    message: { type: 'string', help: 'The commit message, in place of a drafted one.' },
    'no-push': { type: 'boolean', help: 'Commit, but do not push.' },
    yes: { type: 'boolean', help: 'Commit and push without asking.' },
  },
  run(call) {
    const message = call.text('message');
    if (message?.trim() === '') throw new DistillError('usage', '--message takes the words of a commit message.');
    const sync = call.flag('no-push') ? 'commit' : undefined;
    return runSaving(call, { kind: 'wrap-up', sync, hasConsent: call.flag('yes'), message });
  },
};
