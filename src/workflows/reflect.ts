import { DistillError, hasCode } from '../errors';
import type { Ledger } from '../ledger/ledger';
import { plural } from '../ledger/text';
import { modelFor } from '../models/choose';
import { admit, type Candidate } from '../skills/admit';
import { type Cursor, cursorFile, humanMessagesAfter, moveCursor, readCursor, START } from '../skills/cursor';
import { candidatesFromEvidence } from '../skills/evidence';
import { observe } from '../skills/evidence/observe';
import { acceptProposals, type Proposal } from '../skills/inbox';
import type { Library } from '../skills/places';
import { askReflector } from '../skills/reflector';
import { withLock } from '../store/files';
import type { Project } from '../store/project';
import { loadSettings } from '../store/settings';

export interface Reflection {
  /** `not-due` and `busy` mean that nothing was looked at. After `failed` the same turns are offered again. */
  outcome: 'not-due' | 'busy' | 'skip' | 'create' | 'update' | 'failed';
  proposals: (Proposal & { applied: boolean })[];
  /** Why something that was found did not reach the inbox. */
  dropped: string[];
  warnings: string[];
}

export interface ReflectOptions {
  /** `turn-ended` waits for enough new messages, `asked` takes any, and `again` starts from the first. */
  trigger: 'turn-ended' | 'asked' | 'again';
  signal?: AbortSignal;
}

/** Looks at a session's new turns, with code and then with the model if one is on, and fills the inbox. */
export async function reflect(
  session: { ledger: Ledger; project: Project },
  { trigger, signal }: ReflectOptions,
): Promise<Reflection> {
  const { ledger, project } = session;
  const library = { project, settings: await loadSettings(project) };
  const nothing = (outcome: Reflection['outcome']): Reflection => ({
    outcome,
    proposals: [],
    dropped: [],
    warnings: [],
  });
  const dueFrom = async (): Promise<Cursor | undefined> => {
    const cursor = trigger === 'again' ? START : await readCursor(library, ledger);
    const needed = trigger === 'turn-ended' ? library.settings['skills.minUserMessages'] : 1;
    return humanMessagesAfter(ledger, cursor) >= needed ? cursor : undefined;
  };
  await observe(library, ledger);
  const isOff = trigger === 'turn-ended' && !library.settings['skills.enabled'];
  if (isOff || ledger.session.parent || !(await dueFrom())) return nothing('not-due');

  const run = async (ask: (cursor: Cursor) => Promise<Candidate | undefined>): Promise<Reflection> => {
    // Another window may have reflected on these turns while this one waited for the lock.
    const cursor = await dueFrom();
    if (!cursor) return nothing('not-due');
    const reflection = nothing('skip');
    for (const candidate of await candidatesFromEvidence(library, ledger)) {
      await warnOnFailure(reflection, () => propose(library, candidate, ledger, reflection));
    }
    const isAnswered = await warnOnFailure(reflection, async () => {
      const candidate = await ask(cursor);
      if (candidate) await propose(library, candidate, ledger, reflection);
    });
    if (!isAnswered) return { ...reflection, outcome: 'failed' };
    await moveCursor(library, ledger);
    return reflection;
  };
  // Choosing the model may put a question to the user, for which no lock should be held.
  const model = await modelFor(session, library.settings);
  try {
    return await withLock(cursorFile(library, ledger), () =>
      run(async (cursor) => model && askReflector(model, library, ledger, cursor, signal)),
    );
  } catch (error) {
    if (hasCode(error, 'conflict')) return nothing('busy');
    throw error;
  }
}

async function propose(library: Library, candidate: Candidate, ledger: Ledger, reflection: Reflection): Promise<void> {
  const admission = await admit(library, candidate, ledger);
  if ('dropped' in admission) {
    reflection.dropped.push(admission.dropped);
    return;
  }
  const { proposal } = admission;
  const { trusted, 'skills.autoApply': autoApply } = library.settings;
  const isAutomatic = autoApply && trusted && proposal.cautions.length === 0;
  const applied = isAutomatic && (await warnOnFailure(reflection, () => acceptProposals(library, [proposal.id])));
  reflection.proposals.push({ ...proposal, applied });
  reflection.outcome = proposal.replaces ? 'update' : 'create';
}

async function warnOnFailure({ warnings }: Reflection, work: () => Promise<unknown>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (!(error instanceof DistillError)) throw error;
    warnings.push(error.message);
    return false;
  }
}

/** What came of a reflection, a sentence a line. Warnings are left to the caller. */
export function describeReflection({ outcome, proposals, dropped }: Reflection, { session }: Ledger): string {
  const name = `${session.agent} session ${session.id}`;
  if (outcome === 'busy') return `Another window or command is still reflecting on ${name}.`;
  if (outcome === 'not-due')
    return session.parent
      ? `${name} is a subagent's, so it is not reflected on.`
      : `There are no new messages in ${name}.`;
  const found = proposals.map(({ name: skill, replaces, applied, reason }) =>
    applied
      ? `${replaces ? 'Updated' : 'Created'} ${skill}. ${reason}`
      : `In the inbox: ${replaces ? 'update' : 'create'} ${skill}. ${reason}`,
  );
  const result = proposals.length === 0 ? 'no skill to propose' : plural(proposals.length, 'proposal');
  const retry = outcome === 'failed' ? ['The model gave no usable answer, so it will get these turns again.'] : [];
  return [`Reflected on ${name} as of turn ${session.turns}: ${result}.`, ...found, ...dropped, ...retry].join('\n');
}
