import { inline } from '../checkpoint/markdown';
import type { Evidence, Proposal } from './inbox';

const SPEAKERS = { user: 'You', agent: 'The agent', command: 'Command' };

/** Why a skill is proposed and the turns it came from, as Markdown. */
export function explanationOf({ name, replaces, reason, cautions, evidence }: Proposal): string {
  const sessions = new Map<string, string[]>();
  for (const cited of evidence) {
    const { agent, session } = cited;
    const heading = `## From ${inline(agent)} session ${inline(session)}`;
    sessions.set(heading, [...(sessions.get(heading) ?? []), evidenceLine(cited)]);
  }
  return [
    `# ${replaces ? 'Update' : 'Create'} ${name}`,
    inline(reason),
    ...cautions.map((caution) => `**Check:** ${inline(caution)}`),
    ...[...sessions].map(([heading, lines]) => `${heading}\n\n${lines.join('\n')}`),
  ].join('\n\n');
}

function evidenceLine({ by, line, quote }: Evidence): string {
  return `- ${SPEAKERS[by]} [L${line}]: ${inline(quote)}`;
}

/** The evidence as the explanation lists it, session by session. */
export function bySession(evidence: Evidence[]): Evidence[] {
  const firstOf = ({ agent, session }: Evidence): number =>
    evidence.findIndex((other) => other.agent === agent && other.session === session);
  return evidence.toSorted((one, other) => firstOf(one) - firstOf(other));
}
