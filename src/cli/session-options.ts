import type { Location, Skipped } from '../agents/agent';
import { plural } from '../ledger/text';
import { chooseSession } from '../sessions/choose';
import type { OpenOptions, OpenSession } from '../workflows/open';
import type { Call, Option } from './command';

export const sessionOptions: Record<string, Option> = {
  transcript: { type: 'string', value: 'FILE', help: 'A transcript in any supported format.' },
  session: { type: 'string', value: 'ID', help: "A session's id, or the start of it." },
};

/** Opens the session that the call names or implies, and says what had to be skipped. */
export async function sessionOf(call: Call, options: OpenOptions = {}): Promise<OpenSession> {
  const { openSession } = await import('../workflows/open');
  const session = await openSession(await locationOf(call, options.evenIfDeleted), options);
  reportSkipped(call, session.skipped);
  return session;
}

export function locationOf(call: Call, evenIfDeleted?: boolean): Promise<Location> {
  const named = { transcript: call.text('transcript'), session: call.text('session') };
  return chooseSession({ ...named, cwd: process.cwd(), evenIfDeleted });
}

export function reportSkipped(call: Call, { damaged, unknown }: Skipped): void {
  const strange = Object.values(unknown).reduce((sum, count) => sum + count, 0);
  const parts = [damaged && plural(damaged, 'damaged line'), strange && plural(strange, 'unknown record')];
  if (damaged + strange > 0) call.say(`Skipped ${parts.filter(Boolean).join(' and ')}.`);
}
