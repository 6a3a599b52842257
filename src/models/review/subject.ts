import { wordsOf } from '../../ledger/words';

const WORD = /[\p{L}\p{N}]+(?:['’._/-][\p{L}\p{N}]+)*/gu;
const NEGATION =
  /^(?:no|not|never|without|except|unless|instead|stop|avoid|cannot|dont|\w+n['’]t|nicht|keine?n?|nie|ohne|ne|pas|sans|nunca|sin|não|non|не|без)$/;
const REMOVAL = /^(?:(?:remov|delet|disabl)(?:e[sd]?|ing)|drop(?:s|ped|ping)?)$/;
const CLAUSE_END = /[,;!?\n]|[.:](?=\s|$)| but /i;
/** It says where the work was, and not which way it went. */
const FILE_NAME = /[./]\p{L}/u;
const PLAIN_VERBS = wordsOf(
  `add fix update remove rename move refactor implement support handle use make improve replace extract document test
  change drop allow keep feat chore docs tests build ci perf style`,
);

/** `before` and `after` are the words on each side of the first of its `turns`, the negations and removals. */
interface Clause {
  turns: number;
  before: string[];
  after: string[];
}

/** True when a commit's subject names nothing, counts nothing and turns nothing round that `source` does not. */
export function staysWithin(subject: string, source: string): boolean {
  const written = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];
  const [known, exact] = [wordsOf(source), new Set(written(source))];
  const named = namedIn(subject);
  const literal = written(subject).filter((word) => /\d/.test(word) || NEGATION.test(word));
  const isKnown =
    named.length > 0 && named.every((word) => known.has(word)) && literal.every((word) => exact.has(word));
  return isKnown && keepsDenials(subject, source);
}

/** True when the subject denies or removes only what `source` does, and affirms nothing that `source` denies. */
function keepsDenials(subject: string, source: string): boolean {
  const denials = clausesOf(source).filter(({ turns }) => turns > 0);
  const prose = clausesOf(source.replace(/\S+/g, (word) => (FILE_NAME.test(word) ? ',' : word)));
  const affirmed = new Set(prose.flatMap(({ turns, before }) => (turns > 0 ? [] : before)));
  // In "do not touch the uploader", "touch" is denied whatever else is said, and "uploader" only if nothing is.
  const isDenied = (word: string): boolean =>
    denials.some(
      ({ before, after }) => after[0] === word || (!affirmed.has(word) && [...before, ...after].includes(word)),
    );
  return clausesOf(subject).every(({ turns, before, after }) => {
    if (turns === 0) return !before.some(isDenied);
    return denials.some(
      (denial) =>
        denial.turns === turns &&
        after.every((word) => denial.after.includes(word)) &&
        before.every((word) => denial.before.includes(word) || (after.length > 0 && !isDenied(word))),
    );
  });
}

function clausesOf(text: string): Clause[] {
  const isTurn = (word: string): boolean => [NEGATION, REMOVAL].some((turn) => turn.test(word.toLowerCase()));
  return text.split(CLAUSE_END).map((clause) => {
    const words: string[] = clause.match(WORD) ?? [];
    const first = words.findIndex(isTurn);
    const named = (part: string[]): string[] => namedIn(part.filter((word) => !isTurn(word)).join(' '));
    return {
      turns: words.filter(isTurn).length,
      before: named(first < 0 ? words : words.slice(0, first)),
      after: first < 0 ? [] : named(words.slice(first)),
    };
  });
}

function namedIn(text: string): string[] {
  return [...wordsOf(text)].filter((word) => !PLAIN_VERBS.has(word));
}
