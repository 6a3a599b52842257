import * as vscode from 'vscode';
import type { Library } from '../../skills/places';
import type { Reflection, ReflectOptions } from '../../workflows/reflect';
import { fallsToThisWindow } from '../claims';
import type { Services, WatchedSession } from '../services';
import { registerCuration } from './curation';
import { tellOf } from './outcome';
import { editProposal, openProposal } from './review';
import { createView } from './view';

export function activate(services: Services): void {
  const { context, commands, sessions, workspace, log, inWorker } = services;
  const view = createView(services);
  const closing = new AbortController();
  registerCuration(services, view);

  async function libraryOf({ project }: WatchedSession): Promise<Library> {
    return { project, settings: await workspace.settings(project) };
  }

  async function reflectOn(
    session: WatchedSession,
    trigger: ReflectOptions['trigger'],
    signal: AbortSignal,
  ): Promise<{ reflection: Reflection; account: string }> {
    const { reflection, account } = await inWorker('reflectOn', session.address, trigger, signal);
    if (reflection.outcome !== 'not-due') {
      log.info(account);
      view.refresh();
    }
    for (const warning of reflection.warnings) log.warn(`Reflection: ${warning}`);
    return { reflection, account };
  }

  /** Most turns must cost no ledger. What a reflection leaves unseen is noted while that is cheap, and at the end. */
  async function afterTurn(session: WatchedSession): Promise<void> {
    const library = await libraryOf(session);
    const { turns, lines } = session.ledger.session;
    if (library.settings['skills.enabled'] && (await inWorker('mayBeDue', library, session.ledger))) {
      if (await fallsToThisWindow(services, 'reflections', session, lines))
        await reflectOn(session, 'turn-ended', closing.signal);
    } else if (turns < library.settings['skills.minUserMessages'] || view.isVisible()) await observe(session);
  }

  async function observe(session: WatchedSession): Promise<void> {
    await inWorker('observeSession', await libraryOf(session), session.address);
  }

  context.subscriptions.push(
    new vscode.Disposable(() => closing.abort()),
    sessions.onTurnEnded((session) => log.background('Reflection', () => afterTurn(session))),
    sessions.onEnded((session) => log.background('Counting skill loads', () => observe(session))),
  );

  commands.register('distill.reflect', async (argument?: unknown) => {
    const session = await sessions.resolve(argument);
    const { reflection, account } = await vscode.window.withProgress(
      {
        location: vscode.ProgressLocation.Notification,
        title: 'Looking for a skill in the session',
        cancellable: true,
      },
      async (_progress, token) => {
        const cancel = new AbortController();
        token.onCancellationRequested(() => cancel.abort());
        await view.survey();
        return reflectOn(
          session,
          (argument as { again?: unknown } | undefined)?.again ? 'again' : 'asked',
          cancel.signal,
        );
      },
    );
    if (commands.isCall(argument)) return reflection;
    const waiting = reflection.proposals.find(({ applied }) => !applied);
    if (waiting) await openProposal(services, await libraryOf(session), waiting.id);
    log.background('Telling of a reflection', () => tellOf(session, reflection, account));
    return reflection;
  });

  commands.register('distill.makeSkill', async (argument?: unknown) => {
    const session = await sessions.resolve(argument);
    const library = await libraryOf(session);
    const proposal = await inWorker('draftSkill', library, session.address);
    view.refresh();
    return { ...proposal, file: await editProposal(services, library, proposal.id) };
  });

  services.addAction({
    label: '$(lightbulb) Make Skill from Session',
    detail: "An editable draft from this session's rules, commands and pitfalls",
    command: 'distill.makeSkill',
    order: 60,
    when: (session) => session !== undefined,
  });
}
