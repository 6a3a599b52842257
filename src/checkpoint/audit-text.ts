import { plural } from '../ledger/text';
import { isMissing, type Audit, type Finding, type FindingKind } from './audit';
import { code, inline } from './markdown';

const KIND_TITLES: Record<FindingKind, string> = {
  rule: 'Rules',
  request: 'Open requests',
  failure: 'Open failures',
  commit: 'Commits',
  file: 'Changed files',
};

/** The most that a hook may inject, which is also a fair size for one message. */
const REMINDER_BYTES = 9500;
const DOUBT_FIRST = ['dropped', 'doubtful', 'unknown', 'kept'];

export function auditText(audit: Audit, agentName: string, sessionId: string): string {
  const { number, compactions, compaction, unreadable, findings } = audit;
  const trigger = compaction.trigger === 'unknown' ? '' : ` (${compaction.trigger})`;
  const missing = findings.filter(isMissing).length;
  const sections = sectionsOf(findings).map(([title, members]) => {
    const lines = members.map((one) => `- **${verdictOf(one)}**: ${describe(one)} [L${one.source.line}]`);
    return `### ${title}\n${lines.join('\n')}`;
  });
  return [
    '## Compaction Audit',
    `${agentName} session ${code(sessionId)}, compaction ${number} of ${compactions}${trigger} at [L${compaction.line}].`,
    unreadable
      ? `The agent's summary cannot be read: ${unreadable}. What it kept is unknown.`
      : `The agent's summary: ${tallyOf(findings)}.`,
    `Restored by Session Distiller: ${findings.filter(({ restored }) => restored).length}. ` +
      (missing > 0 ? `Still missing or in doubt: ${plural(missing, 'item')}.` : 'Nothing is missing.'),
    ...sections,
  ].join('\n\n');
}

/** The message that gives the agent what it is missing. Empty when there is nothing. */
export function reminderText(audit: Audit): string {
  const missing = audit.findings.filter(isMissing);
  if (missing.length === 0) return '';
  let text =
    '## Context Checkpoint\n\nSession Distiller kept this record of earlier turns, which the compaction may have left out. ' +
    'It asks for nothing new, and any later message outranks it.\n';
  let left = 0;
  for (const [title, members] of sectionsOf(missing)) {
    let heading = `\n### ${title}\n`;
    for (const member of members) {
      const line = `${heading}- ${describe(member)}\n`;
      if (Buffer.byteLength(text + line) > REMINDER_BYTES - 100) left++;
      else [text, heading] = [text + line, ''];
    }
  }
  return left > 0 ? `${text}\n${plural(left, 'more item')} did not fit: \`distill audit\` lists them.` : text.trimEnd();
}

export function tallyOf(findings: Finding[]): string {
  const count = (match: Finding['summary']): number => findings.filter(({ summary }) => summary === match).length;
  return `${count('kept')} kept, ${count('doubtful')} doubtful, ${count('dropped')} dropped`;
}

export function verdictOf({ summary, restored, settled }: Finding): string {
  if (summary === 'kept') return summary;
  return restored ? `${summary}, restored` : settled ? `${summary}, settled since` : summary;
}

/** The kinds that have findings, by title, with what was dropped first. */
export function sectionsOf(findings: Finding[]): [string, Finding[]][] {
  const ordered = findings.toSorted((a, b) => DOUBT_FIRST.indexOf(a.summary) - DOUBT_FIRST.indexOf(b.summary));
  return Object.entries(KIND_TITLES)
    .map(([kind, title]): [string, Finding[]] => [title, ordered.filter((finding) => finding.kind === kind)])
    .filter(([, members]) => members.length > 0);
}

function describe({ kind, text, detail = '' }: Finding): string {
  switch (kind) {
    case 'rule':
    case 'request':
      return inline(text);
    case 'failure':
      return detail ? `${code(text)} fails: ${code(detail)}` : `${code(text)} fails`;
    case 'commit':
      return `${code(detail.slice(0, 9))} ${inline(text)}`;
    case 'file':
      return `${code(text)} (${detail})`;
  }
}
