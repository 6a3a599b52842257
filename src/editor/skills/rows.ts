import * as vscode from 'vscode';
import type { Overview } from '../../skills/overview';
import type { Library } from '../../skills/places';
import { treeItemOf } from '../listed';
import type { ListedInLibrary } from './listing';

export interface SkillRow extends vscode.TreeItem {
  label: string;
  description?: string;
  children?: SkillRow[];
  target?: Target;
}

/** What a command acts on. */
export type Target = Pick<ListedInLibrary, 'name' | 'kind'> & { library: Library };

export type Shelf = Record<keyof Overview, ListedInLibrary[]> & { library: Library };

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const GROUPS = [
  ['inbox', 'Inbox', Expanded],
  ['distilled', 'Distilled', Expanded],
  ['other', 'Other', Expanded],
  ['archived', 'Archived', Collapsed],
] as const;

/** A user's skill is seen from every project of the window, and shown once. */
export function rowsOf(shelves: Shelf[]): SkillRow[] {
  return GROUPS.flatMap(([group, label, collapsibleState]) => {
    const rows = shelves.flatMap((shelf) => shelf[group].map((listed) => rowOf(listed, shelf.library)));
    const children = [...new Map(rows.map((row) => [row.id, row])).values()];
    if (children.length === 0) return [];
    const accessibilityInformation = { label: `${label}: ${children.length}` };
    return [
      { id: label, label, description: String(children.length), accessibilityInformation, collapsibleState, children },
    ];
  });
}

function rowOf(listed: ListedInLibrary, library: Library): SkillRow {
  const { name, kind, label } = listed;
  const target = { library, name, kind };
  return {
    ...treeItemOf(listed),
    target,
    command: { command: 'distill.skills.open', title: 'Open', arguments: [{ label, target }] },
  };
}
