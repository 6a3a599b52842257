import { wordsOf } from '../../ledger/words';

const WORD = /[\p{L}\p{N}]+(?:['’._/-][\p{L}\p{N}]+)*/gu;
const REVERSING =
  /^(?:no|not|never|without|except|unless|instead|stop|avoid|cannot|dont|\w+n['’]t|nicht|keine?n?|nie|ohne|ne|pas|sans|nunca|sin|não|non|не|без)$/;
/** What leads up to a request. */
const OPENING =
  /^(?:(?:so|ok|okay|now|well|hi|hey|hello|and|please|let['’]s|(?:can|could|would|will) you|i(?: want| need| would like|['’]d like)(?: you)? to) )+/;
const FILLER = /^(?:please|kindly|thanks|basically|actually|today|the)$/;
const COMMIT_WORDS = wordsOf(
  `add fix update remove rename move refactor implement support handle use make improve replace extract document test
  change drop allow keep feat chore docs tests build ci perf style`,
);

/** True when `wording` is `source` without some of its filler. Leaving out any other word can change what is asked. */
export function isShortening(wording: string, source: string): boolean {
  const kept = termsIn(wording);
  const given = termsIn(source);
  const opening = OPENING.exec(`${given.join(' ')} `)?.[0].split(' ').length ?? 1;
  let matched = 0;
  for (const [at, term] of given.entries()) {
    if (term === kept[matched]) matched++;
    else if (at >= opening - 1 && !FILLER.test(term)) return false;
  }
  return matched === kept.length && matched > 1;
}

/** True when a commit's subject names nothing, and counts nothing, that `source` does not. */
export function staysWithin(subject: string, source: string): boolean {
  const [known, exact] = [wordsOf(source), new Set(wordsIn(source))];
  const named = [...wordsOf(subject)].filter((word) => !COMMIT_WORDS.has(word));
  const literal = wordsIn(subject).filter((word) => /\d/.test(word) || REVERSING.test(word));
  return named.length > 0 && named.every((word) => known.has(word)) && literal.every((word) => exact.has(word));
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** A word keeps its signs, as in "C++" or "-5". */
function termsIn(text: string): string[] {
  return text
    .toLowerCase()
    .split(/[.,!?]{0,3}(?:\s+|$)/)
    .filter(Boolean);
}
