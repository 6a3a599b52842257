/** What leads up to a request. */
const OPENING =
  /^(?:(?:so|ok|okay|now|well|hi|hey|hello|and|please|let['’]s|(?:can|could|would|will) you|i(?: want| need| would like|['’]d like)(?: you)? to) )+/;
const FILLER = /^(?:please|kindly|thanks|basically|actually|today|the)$/;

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

/** A word keeps its signs, as in "C++" or "-5". */
function termsIn(text: string): string[] {
  return text
    .toLowerCase()
    .split(/[.,!?]{0,3}(?:\s+|$)/)
    .filter(Boolean);
}
