import { DistillError } from '../../errors';
import type { Command } from '../command';
import { runSaving, savingOptions } from '../saving';

export const command: Command = {
  usage: '[SESSION] [--name NAME] [--note TEXT] [--commit | --push] [--dry-run] [--plan ID]',
  options: {
    ...savingOptions,
    commit: { type: 'boolean', help: 'Commit without asking.' },
    push: { type: 'boolean', help: 'Commit and push without asking.' },
  },
  run(call) {
    const [sync, other] = (['commit', 'push'] as const).filter((flag) => call.flag(flag));
    if (other) throw new DistillError('usage', 'Give --commit or --push, not both.');
    return runSaving(call, { kind: 'save', sync, hasConsent: sync !== undefined });
  },
};
