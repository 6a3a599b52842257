import { wordsOf } from '../ledger/words';

interface Described {
  name: string;
  description: string;
}

const DUPLICATE = 0.7;
const MOST_COMPARED = 25;

/** Shared words over all words, from 0 to 1. */
export function likeness(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  return shared === 0 ? 0 : shared / (one.size + other.size - shared);
}

export function topicOf({ name, description }: Described): Set<string> {
  return wordsOf(`${name} ${description.slice(0, 1024)}`);
}

/**
 * For each skill that has one, another that says nearly the same. Two such skills must share one of their rarest
 * words, so only those are compared, and the work grows in proportion to the library.
 */
export function nearDuplicates<Skill extends Described>(skills: Skill[]): Map<Skill, Skill> {
  const topics = skills.map((skill) => ({ skill, words: topicOf(skill) }));
  const counts = new Map<string, number>();
  for (const { words } of topics) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const rarestFirst = (one: string, other: string): number =>
    (counts.get(one) ?? 0) - (counts.get(other) ?? 0) || (one < other ? -1 : 1);
  const byWord = new Map<string, typeof topics>();
  const twins = new Map<Skill, Skill>();
  for (const topic of topics) {
    const { skill, words } = topic;
    const rarest = [...words].sort(rarestFirst).slice(0, words.size - Math.ceil(DUPLICATE * words.size) + 1);
    for (const word of [...rarest, `/${skill.name}`]) {
      const earlier = byWord.get(word) ?? [];
      for (const other of earlier) {
        if (other.skill.name !== skill.name && likeness(words, other.words) < DUPLICATE) continue;
        twins.set(skill, other.skill).set(other.skill, skill);
      }
      byWord.set(word, [...earlier.slice(-MOST_COMPARED), topic]);
    }
  }
  return twins;
}

/** The lines of `text` that `before` does not have. */
export function addedLines(text: string, before = ''): string[] {
  const known = new Set(before.split('\n').map((line) => line.trim()));
  return text.split('\n').filter((line) => !known.has(line.trim()));
}
