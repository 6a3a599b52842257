import { wordsOf } from '../../ledger/words';

const WORD = /[\p{L}\p{N}]+(?:['’._/-][\p{L}\p{N}]+)*/gu;
const REVERSING =
  /^(?:no|not|never|without|except|unless|instead|stop|avoid|cannot|dont|\w+n['’]t|nicht|keine?n?|nie|ohne|ne|pas|sans|nunca|sin|não|non|не|без)$/;
const COMMIT_WORDS = wordsOf(
  `add fix update remove rename move refactor implement support handle use make improve replace extract document test
  change drop allow keep feat chore docs tests build ci perf style`,
);

/** True when `wording` is `source` with words left out, none of which turns its sense round. */
export function isShortening(wording: string, source: string): boolean {
  const kept = wordsIn(wording);
  let matched = 0;
  for (const word of wordsIn(source)) {
    if (word === kept[matched]) matched++;
    else if (REVERSING.test(word)) return false;
  }
  const signs = wording.replace(WORD, '').replace(/[\s.,]/g, '');
  return matched === kept.length && matched > 1 && Array.from(signs).every((sign) => source.includes(sign));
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
