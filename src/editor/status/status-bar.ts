import * as vscode from 'vscode';
import { plainText } from '../plain-text';
import type { Action, Services } from '../services';
import type { SessionTracker } from '../sessions/tracker';
import type { Milestone } from '../sessions/transitions';
import { titleOf, type WatchedSession } from '../sessions/watched';
import { currentSettings } from '../workspace';
import { figuresOf, useOf } from './wording';

const LOOKS = {
  ok: { icon: 'filter', background: undefined, words: '' },
  warn: { icon: 'warning', background: 'statusBarItem.warningBackground', words: 'Warning.' },
  urgent: { icon: 'flame', background: 'statusBarItem.errorBackground', words: 'Urgent.' },
};

const MILESTONES: Record<Milestone, string> = {
  commit: 'A commit was made',
  plan: 'The plan is finished',
  editing: 'Research has given way to editing',
};

/** A suggestion that nobody took up lapses after this many prompts. */
const SUGGESTION_TURNS = 2;

export function showStatusBar(
  { context, commands, addAction }: Services,
  tracker: SessionTracker,
  actions: Action[],
): void {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right, 100);
  const milestones = new Map<string, { milestone: Milestone; turn: number }>();

  function suggestionFor({ key, ledger }: WatchedSession): string | undefined {
    const last = milestones.get(key);
    const isFresh = last && ledger.session.turns < last.turn + SUGGESTION_TURNS;
    if (!isFresh || !currentSettings()['checkpoint.suggest']) return undefined;
    return `${MILESTONES[last.milestone]}: a good moment for a checkpoint.`;
  }

  function draw(): void {
    const session = tracker.active();
    Object.assign(item, session ? lookOf(session, suggestionFor(session)) : EMPTY);
  }

  commands.register('distill.showActions', async () => {
    const session = tracker.active();
    const choices = actions
      .filter(({ when }) => when?.(session) ?? true)
      .sort((a, b) => a.order - b.order)
      .map(({ label, detail, command }) => ({ label, description: detail, command }));
    const title = session ? plainText(`${session.agent.name}: ${titleOf(session)}`, 80) : 'Session Distiller';
    const placeHolder = (session && suggestionFor(session)) ?? 'Pick an action';
    if (session && milestones.delete(session.key)) draw();
    const choice = await vscode.window.showQuickPick(choices, { title, placeHolder });
    if (choice) await vscode.commands.executeCommand(choice.command);
  });
  commands.register('distill.setCompactionPoint', () =>
    vscode.commands.executeCommand('workbench.action.openSettings', 'distill.context'),
  );
  addAction({ label: '$(list-tree) Show Sessions', command: 'distill.sessions.focus', order: 79 });
  addAction({
    label: '$(settings) Set the Compaction Point and Levels',
    command: 'distill.setCompactionPoint',
    order: 85,
  });

  context.subscriptions.push(
    item,
    tracker.onChanged(draw),
    tracker.onMilestone(({ session, milestone }) => {
      milestones.set(session.key, { milestone, turn: session.ledger.session.turns });
      draw();
    }),
  );
  item.name = 'Session Distiller';
  item.command = 'distill.showActions';
  draw();
  item.show();
}

const EMPTY = {
  text: '$(filter) Distill',
  tooltip: 'There is no session in this window yet.',
  backgroundColor: undefined,
  accessibilityInformation: { label: 'Session Distiller: no session', role: 'button' },
};

/** The tooltip is plain text, in which nothing from a transcript can be a link. */
function lookOf(session: WatchedSession, suggestion: string | undefined): Partial<vscode.StatusBarItem> {
  const { icon, background, words } = LOOKS[session.status.level];
  const name = (length: number): string => `${session.agent.name}: ${plainText(titleOf(session), length)}`;
  const lines = [name(100), ...figuresOf(session), suggestion].filter(Boolean);
  return {
    text: [`$(${icon})`, name(24), useOf(session.status), suggestion && '$(lightbulb) Checkpoint?']
      .filter(Boolean)
      .join(' '),
    tooltip: lines.join('\n'),
    backgroundColor: background ? new vscode.ThemeColor(background) : undefined,
    accessibilityInformation: { label: ['Session Distiller.', words, ...lines].join(' '), role: 'button' },
  };
}
