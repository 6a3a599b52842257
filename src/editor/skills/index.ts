import * as vscode from 'vscode';
import type { Services, WatchedSession } from '../services';
import { registerCuration } from './curation';
import { EvidenceDocuments } from './evidence-documents';
import { tellOf } from './outcome';
import { reflectInBackground, reflectOn } from './reflection';
import { editProposal, openProposal } from './review';
import { firstLibrary } from './targets';
import { createView, libraryOf } from './view';

export function activate(services: Services): void {
  const { commands, sessions, log, inWorker } = services;
  const view = createView(services);
  const evidence = new EvidenceDocuments(services);
  registerCuration(services, view, evidence);
  reflectInBackground(services, view);

  /** Only the inboxes of the window's projects can be reviewed, so a session from elsewhere proposes to the first. */
  async function sessionFor(argument: unknown): Promise<WatchedSession> {
    const session = await sessions.resolve(argument);
    const isHere = (await services.workspace.projects()).some(({ root }) => root === session.project.root);
    if (isHere || commands.isCall(argument)) return session;
    return { ...session, project: (await firstLibrary(view)).project };
  }

  commands.register('distill.reflect', async (argument?: { again?: unknown }) => {
    const session = await sessionFor(argument);
    const { reflection, account } = await vscode.window.withProgress(
      {
        location: vscode.ProgressLocation.Notification,
        title: 'Looking for a skill in the session',
        cancellable: true,
      },
      async (_progress, token) => {
        const cancel = new AbortController();
        token.onCancellationRequested(() => cancel.abort());
        await view.survey(cancel.signal);
        return reflectOn(services, view, session, {
          trigger: argument?.again ? 'again' : 'asked',
          signal: cancel.signal,
        });
      },
    );
    if (commands.isCall(argument)) return reflection;
    const waiting = reflection.proposals.find(({ applied }) => !applied);
    if (waiting) await openProposal(services, evidence, await libraryOf(services, session.project), waiting.id);
    log.background('Telling of a reflection', () => tellOf(session, reflection, account));
    return reflection;
  });

  commands.register('distill.makeSkill', async (argument?: unknown) => {
    const session = await sessionFor(argument);
    const library = await libraryOf(services, session.project);
    const proposal = await inWorker('draftSkill', library, session.address);
    view.refresh();
    return { ...proposal, file: await editProposal(services, library, proposal.id) };
  });

  services.addAction({
    label: '$(lightbulb) Make Skill from Session',
    detail: 'A draft from its rules, commands and pitfalls',
    command: 'distill.makeSkill',
    order: 60,
    when: Boolean,
  });
}
