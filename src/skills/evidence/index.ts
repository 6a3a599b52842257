import type { Ledger } from '../../ledger/ledger';
import { wordsOf } from '../../ledger/words';
import type { Candidate } from '../admit';
import { listArchived } from '../archive';
import { listProposals } from '../inbox';
import { listSkills } from '../library';
import type { Library } from '../places';
import { repeatedFix } from './fixes';
import { loadObservations, observationOf } from './observe';
import { recurringRoutine } from './routines';
import { repeatedRules } from './rules';
import type { Search } from './search';

/** Reflection with no model: at most one candidate of each kind, and only for what this session repeats. */
export async function candidatesFromEvidence(library: Library, ledger: Ledger): Promise<Candidate[]> {
  const current = observationOf(ledger, library.project.root);
  const skills = [...(await listSkills(library)), ...(await listArchived(library))];
  const trays = await Promise.all(
    (['inbox', 'accepted', 'rejected'] as const).map((tray) => listProposals(library, tray)),
  );
  let lines: Set<string>[] | undefined;
  const search: Search = {
    current,
    all: [...(await loadObservations(library)).filter(({ key }) => key !== current.key), current],
    projectName: library.project.name,
    known: trays.flat(),
    skills,
    lines: () => (lines ??= skills.flatMap(({ body }) => body.split('\n', 500).map(wordsOf))),
  };
  return [repeatedRules, recurringRoutine, repeatedFix].flatMap((find) => find(search) ?? []);
}
