import type { Settings } from '../../store/settings';
import type { Report } from '../../workflows/save/report';
import type { Services, WatchedSession } from '../services';

/** By then a toast has hidden itself. It stays unanswered in the notification centre, perhaps for good. */
const PATIENCE = 20_000;

/** Lets an offer have the screen until it is answered or out of sight. It can still be answered later. */
export function inTurn({ log }: Services, offer: () => Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE);
    log.background('An offer after a save', () => offer().finally(resolve));
  });
}

/** Puts the questions that a save held back. A later save takes them over, so that they follow its notification. */
export async function offerExtras(
  services: Services,
  { address }: WatchedSession,
  settings: Settings,
  { block, failed }: Report,
  isNewest: () => boolean,
): Promise<void> {
  if (!block || failed) return;
  if (isNewest()) await inTurn(services, () => services.inWorker('offerModel', address, settings));
  if (isNewest()) await services.inWorker('offerPointers', address, settings, block);
}
