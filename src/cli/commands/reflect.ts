import { DistillError } from '../../errors';
import { loadSettings } from '../../store/settings';
import { describeReflection, reflect } from '../../workflows/reflect';
import { survey } from '../../workflows/survey';
import type { Command } from '../command';
import { localSessionOf } from '../local-session';
import { printable } from '../printable';
import { sessionOptions } from '../session-options';

export const command: Command = {
  usage: '[SESSION] [--again]',
  options: {
    ...sessionOptions,
    again: { type: 'boolean', help: 'Look at the whole session, not only at what is new since the last reflection.' },
  },
  async run(call) {
    if (call.words.length > 0) throw new DistillError('usage', 'Name a session with --session or --transcript.');
    const session = await localSessionOf(call);
    const { project, ledger } = session;
    await survey({ project, settings: await loadSettings(project) });
    const reflection = await reflect(session, { trigger: call.flag('again') ? 'again' : 'asked' });
    for (const warning of reflection.warnings) call.say(`Warning: ${warning}`);
    const next = reflection.proposals
      .filter(({ applied }) => !applied)
      .map(({ name }) => `Read it with: distill skills show ${name}`);
    return {
      text: printable([describeReflection(reflection, ledger), ...next].join('\n')),
      json: { agent: ledger.session.agent, session: ledger.session.id, ...reflection },
      failed: reflection.outcome === 'busy',
    };
  },
};
