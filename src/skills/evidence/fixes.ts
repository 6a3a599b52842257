import { code } from '../../checkpoint/markdown';
import { clip } from '../../ledger/text';
import { wordsOf } from '../../ledger/words';
import type { Candidate } from '../admit';
import { skillNameOf } from '../format';
import { distinct, type Observation, sessionsIn } from './observe';
import type { Search } from './search';
import { purposeOf } from './shell';
import { procedureOf, textOf } from './side-steps';

type Fix = Observation['fixes'][number];

const MOST_STEPS = 3;

/** A failure of this session that was met before, and went away after the same thing was done. */
export function repeatedFix({ current, all, projectName, known, skills }: Search): Candidate | undefined {
  const settled = new Set(known.flatMap(({ findings }) => findings));
  const everyFix = all.flatMap(({ fixes }) => fixes);
  for (const fix of current.fixes) {
    const signature = signatureOf(fix);
    if (settled.has(signature) || wordsOf(signature).size < 3) continue;
    const sightings = distinct(everyFix.filter((other) => signatureOf(other) === signature && isSameCure(fix, other)));
    // Within one session, editing the same file twice is ordinary debugging.
    if ((fix.steps.length > 0 ? sightings.length : sessionsIn(sightings)) < 2) continue;
    const error = clip(fix.error, 200);
    if (skills.some(({ body }) => body.includes(error))) continue;
    const cure = [
      ...fix.files.map((file) => `Correct ${code(file)}.`),
      ...procedureOf([fix, ...sightings].map((seen) => seen.cure ?? [])).map((step) => `Run ${code(textOf(step))}.`),
    ];
    return {
      origin: 'fix',
      draft: {
        name: skillNameOf([
          'fix',
          purposeOf(fix.command),
          ...(error.match(/[a-z]{3,}/gi) ?? [])
            .filter((word) => wordsOf(word).size > 0 && !/^error$/i.test(word))
            .slice(0, 4),
        ]),
        description: `Fixes ${code(error)} in ${projectName}.`,
        whenToUse: `Use when ${code(fix.command)} fails with that error.`,
        content: [
          `# When ${code(fix.command)} fails`,
          `The error is ${code(error)}.`,
          '## Steps',
          cure.map((step, at) => `${at + 1}. ${step}`).join('\n'),
          '## Check',
          `${code(fix.command)} exits with 0.`,
        ].join('\n\n'),
      },
      findings: [signature],
      reason: `This failure was met ${sightings.length} times, and went away after the same steps.`,
      evidence: sightings.slice(0, 4).map(({ evidence }) => evidence),
    };
  }
  return undefined;
}

/** Line numbers, durations and addresses differ from one run to the next. */
function signatureOf({ error }: Fix): string {
  return error.toLowerCase().replace(/\d[\da-fx.]*/g, '0');
}

function isSameCure(one: Fix, other: Fix): boolean {
  const [cure, otherCure] = [one, other].map(({ steps, files }) => [...steps, ...files.toSorted()]);
  return (
    cure !== undefined && cure.length > 0 && cure.length <= MOST_STEPS && cure.join('\n') === otherCure?.join('\n')
  );
}
