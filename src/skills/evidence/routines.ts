import { code } from '../../checkpoint/markdown';
import { clip, plural } from '../../ledger/text';
import type { Candidate } from '../admit';
import { skillNameOf } from '../format';
import { distinct, type Observation, sessionsIn, type Sighting } from './observe';
import type { Search } from './search';
import { inPlainFolder, purposeOf } from './shell';
import { type Flanked, procedureOf, textOf } from './side-steps';

interface Series {
  steps: string[];
  sightings: (Sighting & { round: (Sighting & Flanked)[] })[];
}

const LONGEST = 6;
const LEAST_REPEATS = 3;

/** The series of commands in this session that has most often succeeded, if it has done so three times. */
export function recurringRoutine({ current, all, projectName, known, skills }: Search): Candidate | undefined {
  const here = seriesIn([current]);
  const settled = known.filter(({ origin }) => origin === 'routine').map(({ findings }) => findings.map(inPlainFolder));
  const isNew = ({ steps }: Series): boolean =>
    !settled.some((other) => steps.filter((step) => other.includes(step)).length * 2 >= steps.length) &&
    !skills.some(({ body }) => steps.every((step) => body.includes(step)));
  const [best] = [...seriesIn(all, here).values()]
    .map(({ steps, sightings }) => ({ steps, sightings: distinct(sightings) }))
    .filter((series) => series.sightings.length >= LEAST_REPEATS && isNew(series))
    .sort((one, other) => weightOf(other) - weightOf(one) || spreadOf(one) - spreadOf(other));
  if (!best) return undefined;
  const { steps, sightings } = best;
  const purposes = steps.map(purposeOf);
  const procedure = procedureOf(sightings.map(({ round }) => round));
  const outline = procedure.map((step) => (typeof step === 'string' ? code(step) : step.kind));
  const occasions = new Set(procedure.map((step) => (typeof step === 'string' ? purposeOf(step) : step.kind)));
  const cited = [
    ...sightings.slice(0, 3).flatMap(({ round }) => round),
    ...procedure.filter((it) => typeof it !== 'string'),
  ];
  return {
    origin: 'routine',
    draft: {
      name: skillNameOf(['run', ...purposes]),
      description: `Runs ${clip(outline.join(', then '), 700)}.`,
      whenToUse: `Use when a change in ${projectName} calls for ${clip([...occasions].join(', '), 200)}.`,
      content: [
        `# Run ${purposes.join(', ')}`,
        '## Steps',
        procedure.map((step, at) => `${at + 1}. ${code(textOf(step))}`).join('\n'),
        '## Check',
        'Each command exits with 0. If one fails, fix the cause before you go on.',
      ].join('\n\n'),
    },
    findings: steps,
    reason: `These commands succeeded in this order ${sightings.length} times, in ${plural(sessionsIn(sightings), 'session')}.`,
    evidence: [...new Map(cited.map(({ evidence: it }) => [`${it.session}:${it.line}`, it])).values()].sort(
      (one, other) => one.line - other.line,
    ),
  };
}

function weightOf({ steps, sightings }: Series): number {
  return steps.length * sightings.length * sessionsIn(sightings);
}

/** A repeated series also repeats when begun in the middle, but then it straddles the work between its rounds. */
function spreadOf({ sightings }: Series): number {
  return sightings.reduce((sum, seen) => sum + (seen.round.at(-1)?.evidence.line ?? 0) - seen.evidence.line, 0);
}

/** Every run of two or more steps that each do something else. With `among`, only those that it has. */
function seriesIn(observations: Observation[], among?: Map<string, Series>): Map<string, Series> {
  const found = new Map<string, Series>();
  for (const streak of observations.flatMap(({ streaks }) => streaks)) {
    for (const [start, first] of streak.entries()) {
      for (let end = start + 2; end <= Math.min(start + LONGEST, streak.length); end++) {
        const part = streak.slice(start, end);
        const steps = part.map(({ step }) => step);
        const key = steps.join('\n');
        if (among ? !among.has(key) : new Set(steps.map(purposeOf)).size < steps.length) break;
        const series = found.get(key) ?? { steps, sightings: [] };
        series.sightings.push({ ...first, round: part });
        found.set(key, series);
      }
    }
  }
  return found;
}
