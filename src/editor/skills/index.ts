import * as vscode from 'vscode';
import { draftFromSession } from '../../skills/draft';
import { describeReflection, reflect, type Reflection, type ReflectOptions } from '../../workflows/reflect';
import { plainText } from '../plain-text';
import type { Services, WatchedSession } from '../services';
import { registerCuration } from './curation';
import { editProposal, openProposal } from './review';
import { createView } from './view';

export function activate(services: Services): void {
  const { context, commands, sessions, workspace, log } = services;
  const view = createView(services);
  const closing = new AbortController();
  registerCuration(services, view);

  async function reflectOn(session: WatchedSession, options: ReflectOptions): Promise<Reflection> {
    const reflection = await reflect(session, options);
    if (reflection.outcome !== 'not-due') {
      log.info(describeReflection(reflection, session.ledger));
      view.refresh();
    }
    for (const warning of reflection.warnings) log.warn(`Reflection: ${warning}`);
    return reflection;
  }

  context.subscriptions.push(
    new vscode.Disposable(() => closing.abort()),
    sessions.onTurnEnded((session) =>
      log.background('Reflection', () => reflectOn(session, { trigger: 'turn-ended', signal: closing.signal })),
    ),
  );

  commands.register('distill.reflect', async (argument?: unknown) => {
    const session = await sessions.resolve(argument);
    const isCall = commands.isCall(argument);
    const reflection = await vscode.window.withProgress(
      {
        location: vscode.ProgressLocation.Notification,
        title: 'Looking for a skill in the session',
        cancellable: true,
      },
      async (_progress, token) => {
        const cancel = new AbortController();
        token.onCancellationRequested(() => cancel.abort());
        await view.survey();
        return reflectOn(session, { trigger: isCall && argument.again ? 'again' : 'asked', signal: cancel.signal });
      },
    );
    if (isCall) return reflection;
    const { project, ledger } = session;
    const waiting = reflection.proposals.find(({ applied }) => !applied);
    if (waiting) await openProposal(services, { project, settings: await workspace.settings(project) }, waiting.id);
    const message = plainText([describeReflection(reflection, ledger), ...reflection.warnings].join(' '), 800);
    if (reflection.warnings.length > 0) void vscode.window.showWarningMessage(message);
    else if (!waiting) void vscode.window.showInformationMessage(message);
    return reflection;
  });

  commands.register('distill.makeSkill', async (argument?: unknown) => {
    const { project, ledger } = await sessions.resolve(argument);
    const library = { project, settings: await workspace.settings(project) };
    const proposal = await draftFromSession(library, ledger);
    view.refresh();
    return { ...proposal, file: await editProposal(library, proposal.id) };
  });

  services.addAction({
    label: '$(lightbulb) Make Skill from Session',
    detail: "An editable draft from this session's rules, commands and pitfalls",
    command: 'distill.makeSkill',
    order: 60,
    when: (session) => session !== undefined,
  });
}
