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

/** The editor takes in all of a row's children at one go, so a long list would hold it up. */
export const PAGE = 200;

interface Group {
  id: string;
  label: string;
  icon: string;
  isOpen?: boolean;
}

/** None for a group that would be empty. */
export function groupRows({ id, label, icon, isOpen }: Group, count: number, children: Row['children']): Row[] {
  if (count <= 0) return [];
  const item = treeItemOf({ id, label: plainText(label), description: String(count), icon });
  return [{ ...item, collapsibleState: isOpen ? Expanded : Collapsed, children }];
}

export function pagedRows(group: Group, members: ListedInStore[]): Row[] {
  return groupRows(group, members.length, () => [
    ...members.slice(0, PAGE).map(leafRow),
    ...pagedRows({ id: `${group.id}+`, label: 'More', icon: 'ellipsis' }, members.slice(PAGE)),
  ]);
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
  return treeItemOf({
    label: plainText(redact(message)),
    description: '',
    tooltip: redact(message),
    icon: 'warning',
    needsAttention: true,
  });
}
