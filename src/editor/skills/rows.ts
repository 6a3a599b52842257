import * as vscode from 'vscode';
import { redact } from '../../secrets/redact';
import type { ArchivedSkill } from '../../skills/archive';
import type { Proposal } from '../../skills/inbox';
import { type ListedSkill, type Overview, summaryOf } from '../../skills/overview';
import type { Library } from '../../skills/places';
import { plainText } from '../plain-text';

export interface SkillRow extends vscode.TreeItem {
  label: string;
  description?: string;
  children?: SkillRow[];
  target?: Target;
}

/** What a command acts on. `name` is a proposal's id or a skill's folder, which are never ambiguous. */
export interface Target {
  library: Library;
  name: string;
  kind: 'proposal' | 'skill' | 'archived';
}

export type Shelf = Overview & { library: Library };

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** The four groups. A user's skill is seen from every project of the window, and shown once. */
export function rowsOf(shelves: Shelf[]): SkillRow[] {
  const group = (
    label: string,
    state: vscode.TreeItemCollapsibleState,
    rowsIn: (shelf: Shelf) => SkillRow[],
  ): SkillRow[] => {
    const children = [...new Map(shelves.flatMap(rowsIn).map((row) => [row.id, row])).values()];
    if (children.length === 0) return [];
    return [{ id: label, label, description: String(children.length), collapsibleState: state, children }];
  };
  return [
    ...group('Inbox', Expanded, ({ inbox, library }) => inbox.map((proposal) => proposalRow(proposal, library))),
    ...group('Distilled', Expanded, ({ distilled, library }) => distilled.map((skill) => skillRow(skill, library))),
    ...group('Other', Expanded, ({ other, library }) => other.map((skill) => skillRow(skill, library))),
    ...group('Archived', Collapsed, ({ archived, library }) => archived.map((skill) => archivedRow(skill, library))),
  ];
}

function proposalRow({ id, name, description, replaces, reason, cautions }: Proposal, library: Library): SkillRow {
  return row(
    { library, name: id, kind: 'proposal' },
    {
      id: `${library.project.folder}:${id}`,
      label: name,
      description: `${replaces ? 'update' : 'new'} · ${plainText(reason)}`,
      tooltip: [description, reason, ...cautions].join('\n\n'),
      iconPath: new vscode.ThemeIcon(replaces ? 'diff-modified' : 'diff-added'),
      contextValue: 'proposal',
    },
  );
}

function skillRow(skill: ListedSkill, library: Library): SkillRow {
  const { name, folder, description, flags, pinned, isOurs } = skill;
  const warning = new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground'));
  return row(
    { library, name: folder, kind: 'skill' },
    {
      id: folder,
      label: plainText(name),
      description: summaryOf(skill),
      tooltip: [plainText(redact(description), 600), ...flags.map(({ detail }) => plainText(redact(detail))), folder]
        .filter(Boolean)
        .join('\n\n'),
      iconPath: flags.length > 0 ? warning : new vscode.ThemeIcon(pinned ? 'pinned' : 'book'),
      contextValue: `skill ${isOurs ? 'distilled' : 'other'} ${pinned ? 'pinned' : 'loose'}`,
    },
  );
}

function archivedRow({ name, scope, folder, origin }: ArchivedSkill, library: Library): SkillRow {
  return row(
    { library, name: folder, kind: 'archived' },
    {
      id: folder,
      label: plainText(name),
      description: `${scope} · archived ${new Date(origin.archivedAt).toISOString().slice(0, 10)}`,
      tooltip: `It was in ${origin.folder}`,
      iconPath: new vscode.ThemeIcon('archive'),
      contextValue: 'archived',
    },
  );
}

function row(target: Target, item: SkillRow): SkillRow {
  return {
    ...item,
    target,
    command: { command: 'distill.skills.open', title: 'Open', arguments: [{ label: item.label, target }] },
    accessibilityInformation: { label: `${item.label}, ${item.contextValue?.split(' ')[0]}, ${item.description}` },
  };
}
