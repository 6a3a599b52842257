import { basename, dirname, isAbsolute, relative } from 'node:path';
import * as vscode from 'vscode';
import type { Location } from '../../agents/agent';
import type { Activity } from '../../ledger/events';
import type { FileChange, Item } from '../../ledger/ledger';
import { plainText } from '../plain-text';
import type { Row } from '../services';
import { figuresOf, useOf } from '../status/wording';
import { titleOf, type WatchedSession } from './watched';
import type { Outline } from './work';

/** A row that belongs to a session. `item` is set on a rule, a request or a failure. */
export interface SessionRow extends Row {
  location: Location;
  item?: Item;
}

export interface Standing {
  isActive: boolean;
  isPinned: boolean;
  activity: Activity;
}

const LEVEL_COLOURS = { ok: undefined, warn: 'list.warningForeground', urgent: 'list.errorForeground' };
const ACTIVITY_ICONS = { busy: 'sync', waiting: 'question', idle: 'comment-discussion' };

export function sessionRow(session: WatchedSession, { isActive, isPinned, activity }: Standing): SessionRow {
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  const colour = LEVEL_COLOURS[session.status.level];
  const marks = [activity, session.agent.name, isPinned ? 'pinned' : isActive && 'active'];
  const description = marks.filter(Boolean).join(' · ');
  // The share leads, since most titles would push it out of sight.
  const label = [useOf(session.status), plainText(titleOf(session), 60)].filter(Boolean).join(' · ');
  return Object.assign(new vscode.TreeItem(label, isActive ? Expanded : Collapsed), {
    id: session.key,
    location: session.location,
    description,
    tooltip: [titleOf(session), ...figuresOf(session)].join('\n'),
    contextValue: isPinned ? 'session-pinned' : 'session',
    iconPath: new vscode.ThemeIcon(
      isPinned ? 'pinned' : ACTIVITY_ICONS[activity],
      colour ? new vscode.ThemeColor(colour) : undefined,
    ),
    accessibilityInformation: { label: `${label}, ${description}`.replaceAll(' · ', ', ') },
  });
}

export function outlineRows(session: WatchedSession, { rules, requests, failures, files }: Outline): SessionRow[] {
  const ruleRows = rules.map((rule) => {
    const note = rule.unconfirmed ? 'unconfirmed' : rule.scope === 'task' ? 'for this task' : undefined;
    return itemRow(session, rule, 'rule', 'law', note);
  });
  const groups = [
    group(
      session,
      'Open requests',
      requests.map((it) => itemRow(session, it, 'request', 'circle-large-outline')),
    ),
    group(
      session,
      'Open failures',
      failures.map((it) => itemRow(session, it, 'failure', 'error', it.error)),
    ),
    group(
      session,
      'Changed files',
      files.map((file) => fileRow(session, file)),
    ),
  ];
  // The rules' group stays when it is empty, as it is where a rule is added.
  return [
    { ...group(session, 'Rules', ruleRows), contextValue: 'rules' },
    ...groups.filter(({ children }) => children?.length),
  ];
}

function group({ key, location }: WatchedSession, label: string, children: Row[]): SessionRow {
  const { Expanded, Collapsed, None } = vscode.TreeItemCollapsibleState;
  return {
    id: `${key}/${label}`,
    label,
    location,
    children,
    description: String(children.length),
    collapsibleState: children.length === 0 ? None : children.length > 10 ? Collapsed : Expanded,
    accessibilityInformation: { label: `${label}: ${children.length}` },
  };
}

function itemRow({ location }: WatchedSession, item: Item, kind: string, icon: string, note?: string): SessionRow {
  return {
    label: plainText(item.text),
    location,
    item,
    description: note && plainText(note),
    tooltip: [item.text, note].filter(Boolean).join('\n'),
    contextValue: kind,
    iconPath: new vscode.ThemeIcon(icon),
    accessibilityInformation: { label: [`${kind}: ${item.text}`, note].filter(Boolean).join(', ') },
    command: { title: 'Show Source', command: 'distill.showSource', arguments: [{ location, source: item.source }] },
  };
}

function fileRow({ location, project }: WatchedSession, { text: path, action }: FileChange): SessionRow {
  const uri = isAbsolute(path) ? vscode.Uri.file(path) : undefined;
  const folder = uri ? relative(project.root, dirname(path)) : '';
  return {
    label: plainText(basename(path)),
    location,
    resourceUri: uri,
    description: plainText([folder, action].filter(Boolean).join(' · ')),
    tooltip: path,
    iconPath: vscode.ThemeIcon.File,
    accessibilityInformation: { label: [`${action} file ${basename(path)}`, folder].filter(Boolean).join(' in ') },
    command: uri && action !== 'deleted' ? { title: 'Open', command: 'vscode.open', arguments: [uri] } : undefined,
  };
}
