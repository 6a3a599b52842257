import { inline } from '../checkpoint/markdown';
import type { Proposal } from './inbox';

const SPEAKERS = { user: 'You', agent: 'The agent', command: 'Command' };

/** Why a skill is proposed and the turns it came from, as Markdown. */
export function explanationOf({ name, replaces, reason, cautions, evidence }: Proposal): string {
  const sessions = new Map<string, string[]>();
  for (const { agent, session, line, by, quote } of evidence) {
    const heading = `## From ${inline(agent)} session ${inline(session)}`;
    sessions.set(heading, [...(sessions.get(heading) ?? []), `- ${SPEAKERS[by]} [L${line}]: ${inline(quote)}`]);
  }
  return [
    `# ${replaces ? 'Update' : 'Create'} ${name}`,
    inline(reason),
    ...cautions.map((caution) => `**Check:** ${inline(caution)}`),
    ...[...sessions].map(([heading, lines]) => `${heading}\n\n${lines.join('\n')}`),
  ].join('\n\n');
}
