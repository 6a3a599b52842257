import { DistillError } from '../../errors';
import { editRules } from '../../workflows/open';
import type { Command } from '../command';
import { sessionOf, sessionOptions } from '../session-options';

export const command: Command = {
  usage: '[SESSION] [add TEXT | drop ID]',
  options: sessionOptions,
  async run(call) {
    const [action, ...rest] = call.words;
    if (action !== undefined && ((action !== 'add' && action !== 'drop') || rest.length === 0)) {
      throw new DistillError('usage', 'Use `distill rules`, `distill rules add TEXT` or `distill rules drop ID`.');
    }
    const opened = await sessionOf(call);
    const { ledger, agent } = action ? await editRules(opened, { [action]: rest.join(' ') }) : opened;
    const rules = ledger.rules.filter(({ status }) => status === 'active');
    const rows = rules.map(({ id, text, scope, unconfirmed, source }) => {
      const notes = [
        scope === 'task' && 'for this task',
        unconfirmed && 'unconfirmed',
        source.origin ? 'added' : `L${source.line}`,
      ];
      return `${id}  ${text} [${notes.filter(Boolean).join(', ')}]`;
    });
    const title = `${agent.name} session ${ledger.session.id.slice(0, 8)}`;
    return {
      text: rows.length > 0 ? `Standing rules of ${title}:\n${rows.join('\n')}` : `${title} has no standing rules.`,
      json: { agent: agent.id, session: ledger.session.id, rules },
    };
  },
};
