import { auditText, reminderText } from '../../checkpoint/audit-text';
import { DistillError } from '../../errors';
import { auditSession } from '../../workflows/audit';
import type { Command } from '../command';
import { sessionOf, sessionOptions } from '../session-options';

export const command: Command = {
  usage: '[SESSION] [--compaction N] [--missing]',
  options: {
    ...sessionOptions,
    compaction: { type: 'string', value: 'N', help: 'Which compaction, counted from 1. The last by default.' },
    missing: { type: 'boolean', help: 'Print only the message that gives the agent what it is missing.' },
  },
  async run(call) {
    if (call.words.length > 0)
      throw new DistillError('usage', 'Name a session with --session ID or --transcript FILE.');
    const number = call.count('compaction');
    const { agent, location, ledger } = await sessionOf(call);
    const audit = await auditSession(location, number);
    const about = { agent: agent.id, session: ledger.session.id };
    if (!audit) {
      const text = `${agent.name} session ${about.session} has not been compacted, so there is nothing to audit.`;
      return { text, json: { ...about, compactions: 0, findings: [] } };
    }
    const reminder = reminderText(audit);
    if (call.flag('missing')) {
      if (!reminder) call.say('Nothing is missing.');
      return { text: reminder, json: { ...about, reminder } };
    }
    if (reminder) call.say('With --missing, this prints the rest as a message for the agent.');
    return { text: auditText(audit, agent.name, about.session), json: { ...about, ...audit, reminder } };
  },
};
