import * as vscode from 'vscode';

/** What a tree or a list shows of one thing, as the worker words it: redacted, and plain text. */
export interface Listed {
  id?: string;
  label: string;
  description: string;
  tooltip?: string;
  icon: string;
  needsAttention?: boolean;
  contextValue?: string;
}

export function treeItemOf(
  listed: Listed,
): Omit<vscode.TreeItem, 'label' | 'description'> & Pick<Listed, 'label' | 'description'> {
  const { id, label, description, tooltip, icon, needsAttention, contextValue } = listed;
  return {
    id,
    label,
    description,
    tooltip,
    contextValue,
    iconPath: new vscode.ThemeIcon(icon, needsAttention ? new vscode.ThemeColor('list.warningForeground') : undefined),
    accessibilityInformation: { label: [label, description.replaceAll(' · ', ', ')].filter(Boolean).join(', ') },
  };
}
