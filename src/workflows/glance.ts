import type { Location } from '../agents/agent';
import { glance, glanceAt, type Glance } from '../ledger/gauge';
import { marksOf, type Marks } from '../ledger/view/marks';
import { catchUpOutline, loadOutline } from '../sessions/outline';
import { sourceById } from '../sessions/sources';
import { projectOf } from '../store/project';
import type { OpenSession } from './open';

/** What `statusOf` needs, with the session's project. */
export interface Glimpse extends Omit<OpenSession, 'ledger'> {
  ledger: Glance;
}

/** The cheapest look that a new process can take: most often it loads neither the journal nor the code that folds. */
export async function glanceAtSession(location: Location): Promise<Glimpse> {
  const outline = loadOutline(location);
  const agent = outline && sourceById(outline.agent);
  // The cache is then written whatever was added, or each later look would stumble on the same event.
  if (!agent || !(await catchUpOutline(location, outline))) return followed(location, {});
  const ledger = glanceAt(outline.gauge);
  return { agent, location, ledger, project: projectOf(ledger.session.cwd ?? process.cwd()), skipped: outline.skipped };
}

/** For a process that stays: a new turn costs the same on any size of session. `openSession` then reads nothing twice. */
export function watchSession(location: Location, { cwd }: { cwd?: string } = {}): Promise<Glimpse & { marks: Marks }> {
  return followed(location, { cwd, stays: true });
}

async function followed(
  location: Location,
  { cwd, stays }: { cwd?: string; stays?: true },
): Promise<Glimpse & { marks: Marks }> {
  const { follow } = await import('../sessions/follower');
  const { agent, journal, skipped } = await follow(location, { lazy: stays, stays });
  const ledger = glance(journal);
  const project = projectOf(ledger.session.cwd ?? cwd ?? process.cwd());
  return { agent, location, ledger, project, skipped: structuredClone(skipped), marks: marksOf(journal) };
}
