import * as vscode from 'vscode';
import type { Reflection, ReflectOptions } from '../../workflows/reflect';
import { fallsToThisWindow } from '../claims';
import type { Services, WatchedSession } from '../services';
import { libraryOf, type SkillsView } from './view';

/** Reflects when a turn ends and one is due. Any other turn of a long session must not cost a ledger. */
export function reflectInBackground(services: Services, view: SkillsView): void {
  const { context, sessions, log, inWorker } = services;
  const closing = new AbortController();
  /** Sessions whose last turns have not been looked at for evidence and skill loads. */
  const unobserved = new Map<string, WatchedSession>();

  async function afterTurn(session: WatchedSession): Promise<void> {
    const library = await libraryOf(services, session.project);
    const { 'skills.enabled': isEnabled, 'skills.minUserMessages': needed } = library.settings;
    const { turns, lines } = session.ledger.session;
    unobserved.set(session.key, session);
    if (isEnabled && (await inWorker('mayBeDue', library, session.ledger))) {
      unobserved.delete(session.key);
      await catchUp();
      if (!(await fallsToThisWindow(services, 'reflections', session, lines))) return;
      await reflectOn(services, view, session, { trigger: 'turn-ended', signal: closing.signal });
    } else if (turns < needed || view.isVisible()) await catchUp();
  }

  async function catchUp(): Promise<void> {
    for (const [key, { project, address }] of unobserved) {
      unobserved.delete(key);
      await inWorker('observeSession', await libraryOf(services, project), address).catch((error: Error) =>
        log.warn(`Counting skill loads: ${error.message}`),
      );
    }
  }

  context.subscriptions.push(
    new vscode.Disposable(() => closing.abort()),
    sessions.onTurnEnded((session) => log.background('Reflection', () => afterTurn(session))),
    sessions.onEnded(catchUp),
  );
}

/** `account` says in sentences what came of it. */
export async function reflectOn(
  { inWorker, log }: Services,
  view: SkillsView,
  { address, project }: WatchedSession,
  { trigger, signal }: Required<ReflectOptions>,
): Promise<{ reflection: Reflection; account: string }> {
  const { reflection, account } = await inWorker('reflectOn', address, project, trigger, signal);
  if (reflection.outcome !== 'not-due') {
    log.info(account);
    view.refresh();
  }
  for (const warning of reflection.warnings) log.warn(`Reflection: ${warning}`);
  return { reflection, account };
}
