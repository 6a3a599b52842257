import * as vscode from 'vscode';
import type { Location } from '../../agents/agent';
import type { Rule } from '../../ledger/ledger';
import type { Status } from '../../sessions/status';
import { answered } from '../commands';
import { plainText } from '../plain-text';
import type { Services } from '../services';
import { askForSessionToPin } from './questions';
import type { SessionRow } from './rows';
import type { SessionTracker } from './tracker';
import type { WatchedSession } from './watched';

/** A row of the view, or a caller's options. */
type RuleArgument = Partial<Pick<SessionRow, 'item'>> & { id?: string; text?: string };

export function registerSessionCommands({ commands, inWorker, addAction }: Services, tracker: SessionTracker): void {
  async function pin(location: Location): Promise<Status> {
    await tracker.pin(location);
    return (await tracker.open(location)).status;
  }

  function editRules({ address }: WatchedSession, change: { add?: string; drop?: string }): Promise<Rule[]> {
    return inWorker('editRules', address, change);
  }

  async function ruleOf(session: WatchedSession, argument?: RuleArgument): Promise<{ id: string; text?: string }> {
    if (argument?.item) return argument.item;
    if (commands.isCall(argument)) return { id: argument.id ?? '' };
    const { rules } = await inWorker('outlineOf', session.address);
    const choices = rules.map((rule) => ({ label: plainText(rule.text), rule }));
    const placeHolder = choices.length > 0 ? 'Which rule?' : 'This session has no rules.';
    return answered(await vscode.window.showQuickPick(choices, { placeHolder })).rule;
  }

  async function wording(argument?: RuleArgument, value?: string): Promise<string> {
    if (commands.isCall(argument)) return argument.text ?? '';
    const prompt =
      'The rule, as the agent should read it. It goes into every checkpoint and resume block of this session.';
    return answered(await vscode.window.showInputBox({ prompt, value, ignoreFocusOut: true }));
  }

  commands.register('distill.status', async (argument?: unknown) => (await tracker.resolve(argument)).status);
  commands.register('distill.unpinSession', () => tracker.pin(undefined));
  commands.register('distill.pinSession', async (argument?: unknown) =>
    pin(
      argument
        ? (await tracker.resolve(argument)).location
        : await askForSessionToPin(tracker.all(), await inWorker('list')),
    ),
  );
  commands.register('distill.openTranscript', async (argument?: unknown) => {
    if (commands.isCall(argument)) return pin((await tracker.resolve(argument)).location);
    const options = { title: 'Open a Transcript or an Exported Chat' };
    const uri =
      argument instanceof vscode.Uri ? argument : answered((await vscode.window.showOpenDialog(options))?.[0]);
    await pin({ path: uri.fsPath });
    return vscode.commands.executeCommand('distill.sessions.focus');
  });
  commands.register('distill.revealTranscript', async (argument?: unknown) => {
    await vscode.commands.executeCommand(
      'vscode.open',
      vscode.Uri.file((await tracker.resolve(argument)).location.path),
    );
  });
  commands.register('distill.addRule', async (argument?: RuleArgument) =>
    editRules(await tracker.resolve(argument), { add: await wording(argument) }),
  );
  commands.register('distill.rewordRule', async (argument?: RuleArgument) => {
    const session = await tracker.resolve(argument);
    const { id, text } = await ruleOf(session, argument);
    return editRules(session, { drop: id, add: await wording(argument, text) });
  });
  commands.register('distill.dropRule', async (argument?: RuleArgument) => {
    const session = await tracker.resolve(argument);
    const { id, text } = await ruleOf(session, argument);
    const rules = await editRules(session, { drop: id });
    if (text !== undefined) void offerUndo(session, text);
    return rules;
  });

  addAction({ label: '$(law) Add a Rule', command: 'distill.addRule', order: 70, when: Boolean });
  addAction({ label: '$(pin) Switch Session', command: 'distill.pinSession', order: 80, when: Boolean });
  const isPinned = (session?: WatchedSession): boolean => tracker.isPinned(session?.key ?? '');
  addAction({ label: '$(pinned) Unpin Session', command: 'distill.unpinSession', order: 81, when: isPinned });
  addAction({ label: '$(go-to-file) Open a Transcript File', command: 'distill.openTranscript', order: 82 });
}

async function offerUndo({ location }: WatchedSession, text: string): Promise<void> {
  if (!(await vscode.window.showInformationMessage(`Dropped the rule “${plainText(text, 80)}”`, 'Undo'))) return;
  await vscode.commands.executeCommand('distill.addRule', { location, text });
}
