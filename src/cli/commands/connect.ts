import { realpathSync } from 'node:fs';
import { DistillError } from '../../errors';
import { applyConnect, connectorNamed, planConnect, previewOf } from '../../workflows/connect';
import { canAsk, confirm } from '../ask';
import type { Command } from '../command';

export const command: Command = {
  usage: 'AGENT [--yes] [--no-skill]',
  options: {
    yes: { type: 'boolean', short: 'y', help: 'Make the change without a question.' },
    'no-skill': { type: 'boolean', help: 'Leave out the skill that lets you say "save session" to the agent.' },
  },
  async run(call) {
    const plan = await planConnect(connectorNamed(call.words.join(' ')));
    const { connector, hooks } = plan;
    const agrees = async (question: string): Promise<boolean> => call.flag('yes') || (canAsk() && confirm(question));

    if (hooks) {
      call.say(previewOf(hooks));
      if (!(await agrees(`Connect ${connector.name}?`))) {
        throw new DistillError(
          'cancelled',
          `Nothing was changed; \`distill connect ${connector.id} --yes\` makes this change.`,
        );
      }
    }
    const offered = call.flag('no-skill') ? undefined : plan.skill;
    const question = `Add a skill at ${offered?.path}, so that you can say "save session" or "wrap up"?`;
    const skill = offered && (await agrees(question)) ? offered : undefined;

    const outcome = await applyConnect({ ...plan, skill }, realpathSync(process.argv[1] ?? ''));
    const lines = [
      outcome.message,
      ...outcome.changed.map((path) => `Wrote ${path}`),
      ...(outcome.backup ? [`Backup: ${outcome.backup}`] : []),
    ];
    return { text: lines.join('\n'), json: outcome };
  },
};
