import type { Location } from '../agents/agent';
import { glance } from '../ledger';
import { follow } from '../sessions/follower';
import { projectOf } from '../store/project';
import type { OpenSession } from './open';

/** What `statusOf` needs, with the session's project. */
export interface Glimpse extends Omit<OpenSession, 'ledger'> {
  ledger: ReturnType<typeof glance>;
}

/** The cheapest look at a session, for what runs on every turn: it builds no ledger, and seldom writes the cache. */
export async function glanceAtSession(location: Location): Promise<Glimpse> {
  const { agent, journal, skipped } = await follow(location, { lazy: true });
  const ledger = glance(journal);
  return { agent, location, ledger, project: projectOf(ledger.session.cwd ?? process.cwd()), skipped };
}
