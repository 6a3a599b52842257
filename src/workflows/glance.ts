import type { Location } from '../agents/agent';
import { glance } from '../ledger';
import { marksOf, type Marks } from '../ledger/view/marks';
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

/** For a process that stays: a new turn costs the same on any size of session. `openSession` then reads nothing twice. */
export async function watchSession(
  location: Location,
  { cwd }: { cwd?: string } = {},
): Promise<Glimpse & { marks: Marks }> {
  const { agent, journal, skipped } = await follow(location, { lazy: true });
  const ledger = glance(journal);
  const project = projectOf(ledger.session.cwd ?? cwd ?? process.cwd());
  return { agent, location, ledger, project, skipped: structuredClone(skipped), marks: marksOf(journal) };
}
