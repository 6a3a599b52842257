import type { Location } from '../agents/agent';
import { auditOf, type Audit } from '../checkpoint/audit';
import { DistillError } from '../errors';
import { plural } from '../ledger/text';
import { openSession } from './open';

/** Audits the compaction of that number, else the last. Undefined for a session that was never compacted. */
export async function auditSession(location: Location, number?: number): Promise<Audit | undefined> {
  const { ledger } = await openSession(location, { lazy: true });
  const count = ledger.compactions.length;
  if (number && number > count) throw new DistillError('not-found', `This session has ${plural(count, 'compaction')}.`);
  const compaction = ledger.compactions[(number ?? count) - 1];
  if (!compaction) return undefined;
  const before = await openSession(location, { lazy: true, before: compaction.line });
  return auditOf(before.ledger, ledger, number ?? count);
}
