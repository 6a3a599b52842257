import { win32 } from 'node:path';
import * as vscode from 'vscode';
import { isMissing, type Audit, type Finding } from '../../checkpoint/audit';
import { sectionsOf, tallyOf, verdictOf } from '../../checkpoint/audit-text';
import { plainText } from '../plain-text';
import type { WatchedSession } from '../services';
import type { SessionRow } from '../sessions/rows';

const ICONS = { kept: 'check', doubtful: 'question', unknown: 'question', dropped: 'close' };

export function auditRows({ key, location }: WatchedSession, audit: Audit): SessionRow[] {
  const { findings, unreadable } = audit;
  const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
  const missing = findings.filter(isMissing).length;
  const tally = unreadable ? 'the summary cannot be read' : tallyOf(findings);
  const description = missing > 0 ? `${missing} to send · ${tally}` : tally;
  const children = sectionsOf(findings).map(([title, members]) => ({
    id: `${key}/audit/${title}`,
    label: title,
    location,
    description: unreadable ? String(members.length) : tallyOf(members),
    collapsibleState: members.some(isMissing) && members.length <= 10 ? Expanded : Collapsed,
    children: members.map((finding) => findingRow(location, finding)),
  }));
  return [
    {
      id: `${key}/audit`,
      label: 'Compaction audit',
      location,
      description,
      tooltip: unreadable ? `The agent's summary cannot be read: ${unreadable}.` : `The agent's summary: ${tally}.`,
      contextValue: missing > 0 ? 'audit-missing' : 'audit',
      collapsibleState: children.length > 0 ? Collapsed : None,
      accessibilityInformation: { label: `Compaction audit: ${description.replace(' · ', ', ')}` },
      children,
    },
  ];
}

function findingRow(location: SessionRow['location'], finding: Finding): SessionRow {
  const { kind, text, detail, source, summary, restored } = finding;
  const verdict = verdictOf(finding);
  const colour = isMissing(finding) ? new vscode.ThemeColor('list.warningForeground') : undefined;
  return {
    // The verdict leads, since a long rule would push a description out of sight.
    label: plainText(`${verdict}: ${kind === 'file' ? win32.basename(text) : text}`),
    location,
    tooltip: [text, detail].filter(Boolean).join('\n'),
    iconPath: new vscode.ThemeIcon(restored && summary !== 'kept' ? 'history' : ICONS[summary], colour),
    command: { title: 'Show Source', command: 'distill.showSource', arguments: [{ location, source }] },
  };
}
