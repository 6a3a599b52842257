import { DistillError } from '../../errors';
import { grouped, plural } from '../../ledger/text';
import { statusOf, type Status } from '../../sessions/status';
import { loadSettings } from '../../store/settings';
import { glanceAtSession } from '../../workflows/glance';
import type { Command } from '../command';
import { locationOf, reportSkipped, sessionOptions } from '../session-options';

export const command: Command = {
  usage: '[SESSION]',
  options: sessionOptions,
  async run(call) {
    if (call.words.length > 0)
      throw new DistillError('usage', 'Name a session with --session ID or --transcript FILE.');
    const session = await glanceAtSession(await locationOf(call));
    reportSkipped(call, session.skipped);
    const status = statusOf(session, await loadSettings(session.project));
    return { text: describe(session.agent.name, status), json: { ...status, skipped: session.skipped } };
  },
};

function describe(agentName: string, status: Status): string {
  const { context, percent, turnsLeft } = status;
  const used = `${context.estimated ? 'about ' : ''}${grouped(context.used)} tokens`;
  const lines = [
    `${agentName} session ${status.session}${status.title ? `: ${status.title}` : ''} (${status.activity})`,
  ];
  if (context.compactsAt === null) lines.push(`${status.level}: ${used} in use. The compaction point is not known.`);
  else {
    const turns = turnsLeft === null ? '' : `, about ${plural(turnsLeft, 'turn')} left`;
    lines.push(`${status.level}: ${used} in use, ${percent}% of the way to a compaction${turns}.`);
    lines.push(`It compacts at ${grouped(context.compactsAt)} tokens, going by ${status.basis}.`);
  }
  return lines.join('\n');
}
