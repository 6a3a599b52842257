import * as vscode from 'vscode';
import { redact } from '../../secrets/redact';
import { treeItemOf } from '../listed';
import { plainText } from '../plain-text';
import type { ListedInStore, Subject } from './listing';

export interface Row extends vscode.TreeItem {
  label: string;
  subject?: Subject;
  children?: () => Row[] | Promise<Row[]>;
}

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** None for a group that would be empty. */
export function groupRows(id: string, label: string, icon: string, rows: Row[], isOpen = false): Row[] {
  if (rows.length === 0) return [];
  return [
    {
      id,
      label: plainText(label),
      description: String(rows.length),
      iconPath: new vscode.ThemeIcon(icon),
      collapsibleState: isOpen ? Expanded : Collapsed,
      children: () => rows,
    },
  ];
}

export function entryRow(entry: ListedInStore, children: Row['children'], isOpen: boolean): Row {
  return { ...treeItemOf(entry), subject: entry.subject, collapsibleState: isOpen ? Expanded : Collapsed, children };
}

/** A click opens it. */
export function leafRow(listed: ListedInStore): Row {
  const { label, subject } = listed;
  return {
    ...treeItemOf(listed),
    subject,
    command: { command: 'distill.openBlock', title: 'Open', arguments: [{ label, subject }] },
  };
}

export function problemRow(message: string): Row {
  return treeItemOf({ label: plainText(redact(message)), description: '', icon: 'warning', needsAttention: true });
}
