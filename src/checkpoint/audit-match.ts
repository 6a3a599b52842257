import { ownWordsOf } from '../ledger/language/offers';
import type { Commit, Failure } from '../ledger/ledger';
import { overlap, wordsOf } from '../ledger/words';

/** Words are compared, not meanings. So `kept` needs strong evidence, and a likely paraphrase is `doubtful`. */
export type Match = 'kept' | 'doubtful' | 'dropped';

export interface TextReader {
  says(sentence: string): Match;
  tellsFailure(failure: Failure): Match;
  citesCommit(commit: Commit): Match;
  /** `others` are all the changed files, since a bare name may mean any of them. */
  namesFile(path: string, others: string[], cwd?: string): Match;
}

const SURE = 0.85;
const POSSIBLE = 0.45;
const FEWEST_TELLING_WORDS = 3;
const NEGATION = /\b(?:no|not|never|avoid\w*|without|stop\w*|cannot|dont|forbid\w*)\b|n['’]t\b/i;

export function readerOf(text: string): TextReader {
  const plain = plainOf(text);
  const sentences = sentencesIn(text);
  const passages = sentences.map((sentence, at) => ({
    sentence,
    words: wordsOf(sentence),
    withNeighbours: wordsOf(sentences.slice(at, at + 3).join(' ')),
  }));
  const hasPhrase = (phrase: string): boolean => standsIn(plain, plainOf(phrase).replace(/[.!…]$/, ''));

  /** A summary often quotes only the start of a long request, which is neither keeping nor dropping it. */
  function says(claim: string): Match {
    const own = ownWordsOf(claim);
    const whole = saysWhole(claim);
    if (whole === 'kept') return whole;
    const parts = sentencesIn(own).filter((part) => wordsOf(part).size >= FEWEST_TELLING_WORDS);
    if (parts.length === 1 && saysWhole(own) === 'kept') return 'kept';
    return parts.some((part) => saysWhole(part) === 'kept') ? 'doubtful' : whole;
  }

  function saysWhole(claim: string): Match {
    const words = wordsOf(claim);
    const agrees = (sentence: string): boolean => NEGATION.test(sentence) === NEGATION.test(claim);
    const close = passages.filter((passage) => overlap(words, passage.words) >= SURE);
    // The same words with the opposite sense are a rule turned round, not a rule kept.
    const isContradicted = close.length > 0 && !close.some(({ sentence }) => agrees(sentence));
    if (hasPhrase(claim)) return isContradicted && !NEGATION.test(claim) ? 'doubtful' : 'kept';
    if (close.length > 0) return !isContradicted && words.size >= FEWEST_TELLING_WORDS ? 'kept' : 'doubtful';
    return passages.some(({ withNeighbours }) => overlap(words, withNeighbours) >= POSSIBLE) ? 'doubtful' : 'dropped';
  }

  return {
    says,
    tellsFailure({ text: command, error }) {
      const [hasCommand, ofError] = [hasPhrase(command), error ? says(error) : 'dropped'];
      if (hasCommand && (ofError === 'kept' || !error)) return 'kept';
      return hasCommand || ofError !== 'dropped' ? 'doubtful' : 'dropped';
    },
    citesCommit({ hash, text: subject }) {
      if (plain.includes(hash.slice(0, 7).toLowerCase())) return 'kept';
      return says(subject) === 'kept' ? 'doubtful' : 'dropped';
    },
    namesFile(path, others, cwd) {
      const [full = '', ...rest] = [path, ...others.filter((other) => other !== path)].map(plainOf);
      const parts = full.split('/');
      const endings = parts.map((_, at) => parts.slice(at).join('/')).filter((ending) => standsIn(plain, ending));
      const isTelling = (ending: string): boolean =>
        ending === full || full === plainOf(`${cwd}/${ending}`) || !rest.some((other) => other.endsWith(`/${ending}`));
      if (endings.length === 0) return 'dropped';
      return endings.some(isTelling) ? 'kept' : 'doubtful';
    },
  };
}

function sentencesIn(text: string): string[] {
  return text.split(/\n|(?<=[.!?]) |。/).filter((sentence) => sentence.trim());
}

/** Without letter case, spacing, Markdown's marks or the difference between the two slashes. */
function plainOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/\\(?=[^\w\s.])|[`*]/g, '')
    .replaceAll('\\', '/')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Whether the phrase occurs other than as part of a longer name. */
function standsIn(text: string, phrase: string): boolean {
  for (let at = phrase ? text.indexOf(phrase) : -1; at >= 0; at = text.indexOf(phrase, at + 1)) {
    const end = at + phrase.length;
    if (!/[\w-]/.test(text.slice(Math.max(0, at - 1), at)) && !/^(?:[\w-]|\.\w)/.test(text.slice(end, end + 2)))
      return true;
  }
  return false;
}
