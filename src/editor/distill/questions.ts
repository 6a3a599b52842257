import * as vscode from 'vscode';
import type { Settings } from '../../store/settings';
import { answered } from '../commands';
import { plainText } from '../plain-text';
import type { WatchedSession } from '../services';
import { titleOf } from '../sessions/watched';
import type { Outline } from '../sessions/work';

type Mode = Settings['checkpoint.mode'];
type TaskChoice = vscode.QuickPickItem & { task: string };

const MODES: { label: Mode; description: string }[] = [
  { label: 'focused', description: 'The rules, and what bears on the task' },
  { label: 'comprehensive', description: 'The whole state of the session' },
  { label: 'minimal', description: 'Three or four bullets' },
];

/** Offers the open requests and todos, and whatever the user types. Undefined when no task is named. */
export async function askForTask(session: WatchedSession, { requests, todos }: Outline): Promise<string | undefined> {
  const choice = (icon: string, description: string, task: string): TaskChoice => ({
    label: `$(${icon}) ${plainText(task)}`,
    description,
    task,
  });
  const offered = [
    ...requests.toReversed().map(({ text }) => choice('comment', 'open request', text)),
    ...todos.map(({ text }) => choice('checklist', 'todo', text)),
    { label: '$(arrow-right) Go on from where the session stands', task: '' },
  ];

  const picker = vscode.window.createQuickPick<TaskChoice>();
  picker.title = plainText(`Distill from ${session.agent.name}: ${titleOf(session)}`, 90);
  picker.placeholder = "Type the subagent's task, or pick one";
  picker.ignoreFocusOut = true;
  picker.items = offered;
  picker.onDidChangeValue((value) => {
    picker.items = value.trim()
      ? [{ ...choice('edit', 'as typed', value.trim()), alwaysShow: true }, ...offered]
      : offered;
  });
  const task = await new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => {
      // Enter can come before the list has caught up with the typing, so the box is read rather than its row.
      const picked = picker.selectedItems[0];
      resolve(picked && offered.includes(picked) ? picked.task : picker.value.trim());
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  return answered(task) || undefined;
}

export async function askForMode(usual: Mode): Promise<Mode> {
  const choices = MODES.toSorted((a, b) => Number(b.label === usual) - Number(a.label === usual));
  return answered(
    await vscode.window.showQuickPick(choices, { placeHolder: 'How much should it hold?', ignoreFocusOut: true }),
  ).label;
}
