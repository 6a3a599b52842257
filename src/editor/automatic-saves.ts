import type { Services, WatchedSession } from './services';
import { currentSettings } from './workspace';

/** Takes snapshots with no hook. Call the result when the window closes, which ends the sessions in its terminals. */
export function saveAutomatically({ context, log, sessions, inWorker }: Services): () => Promise<unknown> {
  const openedAt = Date.now();

  async function save(session: WatchedSession): Promise<void> {
    if (!currentSettings()['save.automatic']) return;
    if (await inWorker('takeSnapshot', session.address))
      log.info(`Took a snapshot of session ${session.ledger.session.id}.`);
  }

  context.subscriptions.push(
    sessions.onLevelCrossed((session) => log.background('Taking a snapshot', () => save(session))),
    sessions.onEnded((session) => log.background('Taking a snapshot', () => save(session))),
  );
  return () =>
    Promise.allSettled(
      sessions
        .all()
        .filter(({ isLocal, modifiedAt }) => isLocal && modifiedAt > openedAt)
        .map(save),
    );
}
