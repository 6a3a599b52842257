import * as vscode from 'vscode';
import { plainText as wordsOfLine, SECTION } from '../../checkpoint/block/format';
import { minuteOf } from '../../checkpoint/block/heading';
import { plural } from '../../ledger/text';
import { redact } from '../../secrets/redact';
import type { StoredBlock } from '../../store/blocks';
import type { Version } from '../../store/history';
import type { LiftedLine } from '../../store/lifted';
import type { Project } from '../../store/project';
import type { EntryFile } from '../../store/shelves';
import { snapshotName, type Snapshot } from '../../store/snapshots';
import { ageOf, marksOf, type BlockSummary } from '../../workflows/overview';
import { plainText } from '../plain-text';

/** What a row stands for, and so what a command on it acts on. */
export type Subject =
  | { kind: 'block'; project: Project; block: StoredBlock }
  | { kind: 'snapshot'; project: Project; name: string }
  | { kind: 'pruned'; project: Project; version: Version }
  | { kind: 'place'; path: string; line: number };

export interface Row extends vscode.TreeItem {
  label: string;
  subject?: Subject;
  children?: () => Row[] | Promise<Row[]>;
}

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

export function groupRow(id: string, label: string, icon: string, rows: Row[], isOpen = false): Row {
  return {
    id,
    label: plainText(label),
    description: String(rows.length),
    iconPath: new vscode.ThemeIcon(icon),
    collapsibleState: isOpen ? Expanded : Collapsed,
    children: () => rows,
  };
}

export function entryRow(entry: EntryFile, children: Row['children'], isOpen: boolean): Row {
  const { path, refusal, blocks, shelf } = entry;
  const label = plainText(redact(entry.title ?? entry.slug));
  const facts = [plural(blocks.length, 'block'), shelf.isShared && 'shared', refusal && 'needs repair'];
  return described({
    id: path,
    label,
    description: facts.filter(Boolean).join(' · '),
    tooltip: refusal ?? path,
    iconPath: refusal ? warning('warning') : new vscode.ThemeIcon(shelf.isShared ? 'repo' : 'book'),
    collapsibleState: isOpen ? Expanded : Collapsed,
    contextValue: 'entry',
    subject: { kind: 'place', path, line: 1 },
    children,
  });
}

export function blockRow(project: Project, summary: BlockSummary): Row {
  const { block, lines, branch, drift } = summary;
  const marks = marksOf(summary);
  const state = lines.find((line) => line.section === SECTION.state && !line.unconfirmed);
  const tooltip = [`${block.name}, saved ${minuteOf(block.savedAt)}`, state?.text, summary.problem, ...drift];
  return opening(
    described({
      id: `${block.entry.path}:${block.line}:${block.anchor}`,
      label: plainText(block.workstream),
      description: plainText([ageOf(block.savedAt), branch, ...marks].filter(Boolean).join(' · ')),
      tooltip: tooltip.flatMap((text) => (text ? plainText(wordsOfLine(text), 600) : [])).join('\n'),
      iconPath: summary.unconfirmed > 0 ? warning('workspace-unknown') : new vscode.ThemeIcon('bookmark'),
      contextValue: summary.unconfirmed > 0 ? 'block-unconfirmed' : 'block',
      subject: { kind: 'block', project, block },
    }),
  );
}

export function liftedRow({ path }: EntryFile, { kind, text, line, isSuperseded }: LiftedLine): Row {
  const words = wordsOfLine(redact(text));
  return opening(
    described({
      label: plainText(words, 120),
      description: isSuperseded ? `${kind} · superseded` : kind,
      tooltip: plainText(words, 1000),
      iconPath: new vscode.ThemeIcon(isSuperseded ? 'circle-slash' : 'lightbulb'),
      subject: { kind: 'place', path, line },
    }),
  );
}

export function snapshotRow(project: Project, snapshot: Snapshot): Row {
  const { session, goal } = snapshot.ledger;
  const name = snapshotName(snapshot);
  return opening(
    described({
      id: `${project.root}:${name}`,
      label: plainText(session.title ?? goal?.text ?? name, 80),
      description: plainText([ageOf(snapshot.savedAt), session.branch, session.agent].filter(Boolean).join(' · ')),
      tooltip: `${name}, taken automatically ${minuteOf(snapshot.savedAt)}`,
      iconPath: new vscode.ThemeIcon('device-camera'),
      contextValue: 'snapshot',
      subject: { kind: 'snapshot', project, name },
    }),
  );
}

export function prunedRow(project: Project, version: Version): Row {
  return opening(
    described({
      label: plainText(version.name),
      description: `pruned ${ageOf(version.removedAt)}`,
      iconPath: new vscode.ThemeIcon('history'),
      contextValue: 'pruned',
      subject: { kind: 'pruned', project, version },
    }),
  );
}

export function problemRow(message: string): Row {
  return { label: plainText(redact(message)), iconPath: warning('warning') };
}

function warning(icon: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(icon, new vscode.ThemeColor('list.warningForeground'));
}

function described(row: Row): Row {
  return { ...row, accessibilityInformation: { label: `${row.label}, ${String(row.description)}` } };
}

function opening(row: Row): Row {
  return { ...row, command: { command: 'distill.openBlock', title: 'Open', arguments: [row] } };
}
