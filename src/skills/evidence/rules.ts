import { inline } from '../../checkpoint/markdown';
import { clip, plural } from '../../ledger/text';
import { overlap, wordsOf } from '../../ledger/words';
import type { Candidate } from '../admit';
import { skillNameOf } from '../format';
import { likeness } from '../similar';
import { distinct, type Observation, sessionsIn } from './observe';
import type { Search } from './search';

const SAME_RULE = 0.7;
const NEGATION = /\b(?:not?|never|don['’]?t|avoid|stop|without)\b/i;

/** The lasting rules of this session that the user also gave in another, as the project's one skill of conventions. */
export function repeatedRules({ current, all, projectName, known, lines }: Search): Candidate | undefined {
  const others = all.flatMap(({ rules }) => rules).map((rule) => ({ ...rule, words: wordsOf(rule.text) }));
  const settled = known.filter(({ origin }) => origin === 'rules').flatMap(({ findings }) => findings);
  const repeated: { text: string; sightings: Observation['rules'] }[] = [];
  for (const { text, inForce } of current.rules) {
    const words = wordsOf(text);
    const isSame = (other: string, otherWords = wordsOf(other)): boolean =>
      likeness(words, otherWords) >= SAME_RULE &&
      NEGATION.test(text) === NEGATION.test(other) &&
      inSameOrder(words, otherWords);
    if (!inForce || words.size < 2 || /REDACTED|<path>/i.test(text)) continue;
    const sightings = distinct(others.filter((other) => isSame(other.text, other.words)));
    if (sessionsIn(sightings) < 2 || sightings.some((sighting) => !sighting.inForce)) continue;
    if ([...settled, ...repeated.map((rule) => rule.text)].some((other) => isSame(other))) continue;
    const isWrittenDown = lines().some((line) => overlap(words, line) === 1 && likeness(words, line) >= 0.5);
    if (!isWrittenDown) repeated.push({ text, sightings });
  }
  if (repeated.length === 0) return undefined;
  const findings = repeated.map(({ text }) => text);
  const sightings = repeated.flatMap((rule) => rule.sightings.slice(0, 3));
  const addition = findings.map((text) => `- ${inline(text)}`).join('\n');
  return {
    origin: 'rules',
    draft: {
      name: `${skillNameOf([projectName.slice(0, 40)])}-conventions`.replace(/^-/, ''),
      description: `The user's standing rules for ${projectName}, such as: ${clip(findings[0] ?? '', 200)}`,
      whenToUse: `Use before starting any task in ${projectName}.`,
      content: `# Conventions of ${projectName}\n\nThe user gave each of these in more than one session. Follow them unless told otherwise.\n\n${addition}`,
    },
    addition,
    findings,
    reason: `You gave ${plural(findings.length, 'rule')} in more than one session.`,
    evidence: sightings.map(({ evidence }) => evidence),
  };
}

/** "Use tabs, not spaces" has the words of its opposite. */
function inSameOrder(one: Set<string>, other: Set<string>): boolean {
  const shared = (from: Set<string>, within: Set<string>): string =>
    [...from].filter((word) => within.has(word)).join();
  return shared(one, other) === shared(other, one);
}
